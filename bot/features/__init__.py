"""Every command, written once against a `Context`. Nothing here imports discord.py."""
