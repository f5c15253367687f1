"""What follows from the results of fights. Pure."""
