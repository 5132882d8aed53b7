"""A game's checks. They can be typed wherever dice can, so other features may import this one."""
