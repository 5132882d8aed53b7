"""Where `core.stats` still looks for `matched_by`."""

from core.faces import matched_by

__all__ = ["matched_by"]
