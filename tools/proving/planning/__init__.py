"""Submits the scripts of `clusterdocs plan` to a real Slurm, and lets them run."""
