"""The bot on Discord: the client, its protocol and limits, and what it does by the clock."""
