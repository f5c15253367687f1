"""One folder for each feature. A feature knows the engine, and hears of other features only through its hooks."""
