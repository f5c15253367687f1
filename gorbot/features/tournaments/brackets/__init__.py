"""Who meets whom in each format, and who comes first, from the results so far."""
