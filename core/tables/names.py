"""An old path, until the store imports from `core.tables`."""

from core.tables import checked_name, linked_keys, name_key

__all__ = ["checked_name", "linked_keys", "name_key"]
