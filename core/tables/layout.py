"""An old path, until the store imports from `core.tables`."""

from core.tables import Layout, Placed, Source, lay_out

__all__ = ["Layout", "Placed", "Source", "lay_out"]
