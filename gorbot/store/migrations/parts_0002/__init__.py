"""The larger parts of migration 0002."""
