"""What is kept about a player: /luck and /forget."""
