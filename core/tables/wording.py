"""An old path, until the store imports from `core.tables`."""

from core.tables import some_of

__all__ = ["some_of"]
