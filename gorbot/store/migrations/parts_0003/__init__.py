"""The parts of migration 0003, by subject."""
