"""Compares the checker with a Slurm that runs the exported submit plugin."""
