"""The order of turns in a fight: /init."""
