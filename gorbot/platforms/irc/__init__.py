"""IRC: the connection, who is who on it, and the pace of what is sent."""
