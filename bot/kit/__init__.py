"""What features are made of, and what they share. Nothing here imports discord.py or rich."""
