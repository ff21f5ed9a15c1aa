# These run the clusterdocs that is on PATH, so that no commit waits for a Rust build.
- id: clusterdocs-lint
  name: Slurm examples in the docs
  entry: clusterdocs lint --format short
  language: system
  files: '(?i)\.(md|markdown|mdx|rst)$'
- id: clusterdocs-check
  name: Slurm batch scripts
  entry: clusterdocs check --quiet --format short
  language: system
  files: '(?i)\.(sbatch|slurm)$'
