"""Rolling dice: /roll, /panel, /doubles and /flip."""
