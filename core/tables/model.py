"""An old path, until the store imports from `core.tables`."""

from core.tables import Entry, Odds, Table

__all__ = ["Entry", "Odds", "Table"]
