"""A file for each game, which holds its rules and nothing else."""
