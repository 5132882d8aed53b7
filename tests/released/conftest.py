from tests.process.conftest import collect_ignore_glob, database, serving

__all__ = ["collect_ignore_glob", "database", "serving"]
