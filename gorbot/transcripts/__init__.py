"""A journal as text, JSON or HTML, and the checking of one."""
