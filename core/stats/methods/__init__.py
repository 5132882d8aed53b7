"""The exact methods, each beside its price. `docs/performance.md` says which serves what."""
