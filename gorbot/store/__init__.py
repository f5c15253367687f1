"""The database, which is SQLite through SQLAlchemy. It holds the journals, the outbox, people and ledgers."""
