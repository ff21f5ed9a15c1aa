site_name: Cluster documentation
# site_url: https://example.org/docs/

markdown_extensions:
  - admonition
  - attr_list
  - footnotes
  - pymdownx.details
  - pymdownx.tabbed
