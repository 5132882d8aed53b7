"""The exact methods. `docs/performance.md` says which serves what."""
