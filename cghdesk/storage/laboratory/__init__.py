"""The laboratory's database, in SQLite or PostgreSQL. Only `address` and `outbox` load without SQLAlchemy."""
