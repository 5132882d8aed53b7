"""Each player's characters, and their values."""

FORMAT_2: tuple[str, ...] = ()
