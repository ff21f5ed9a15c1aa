site_name: Shared compute
site_description: How shared Slurm clusters divide their compute, with a job checker and a fair-share calculator.
copyright: An independent rendition of published policy. Your centre's own pages have the last word.

extra:
  clusterdocs:
    default_cluster: essen

markdown_extensions:
  - admonition
  - attr_list
  - md_in_html
  - pymdownx.details

nav:
  - Start: index.md
  - Tools:
      - plan/index.md
      - check/index.md
      - fair-share/index.md
      - explain/index.md
      - interruption/index.md
      - queue/index.md
  - Essen RCC:
      - rcc/sharing.md
      - rcc/choosing.md
      - rcc/suitable.md
      - rcc/kinds-of-use.md
      - rcc/requeue.md
      - rcc/accounting.md
      - rcc/responsibilities.md
  - Other centres:
      - centres/bonn.md
      - centres/oldenburg.md
      - centres/hkust.md
      - centres/yale.md
  - Reference:
      - restart-safe-templates.md
      - findings/programs/index.md
      - findings/index.md
      - about.md
