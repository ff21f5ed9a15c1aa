"""Draws clusters and requests, records what Slurm does, and compares the engine."""
