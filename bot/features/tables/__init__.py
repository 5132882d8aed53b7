"""Weighted choices and random tables: /pick and /table."""
