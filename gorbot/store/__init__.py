"""SQLite through SQLAlchemy: journals, outboxes, people and records."""
