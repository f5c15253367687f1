"""How results become ratings. It does no I/O."""
