"""A player's values and named rolls: /character and /saved."""
