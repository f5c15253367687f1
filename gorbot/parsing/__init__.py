"""Words in: reading what people type."""
