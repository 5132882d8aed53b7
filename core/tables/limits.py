"""An old path, until the store imports from `core.tables`."""

from core.tables import MAX_FILE_BYTES, MAX_NAME, MAX_PLACE_BYTES, MAX_TABLES, TOO_LARGE

__all__ = ["MAX_FILE_BYTES", "MAX_NAME", "MAX_PLACE_BYTES", "MAX_TABLES", "TOO_LARGE"]
