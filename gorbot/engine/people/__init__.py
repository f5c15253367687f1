"""Who is behind each connection, and what each may do with a name or a seat."""
