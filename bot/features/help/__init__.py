"""How the bot works here: /help and /platonic."""
