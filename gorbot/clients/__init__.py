"""What runs on a player's own device to make blind moves. None of it imports gorbot."""
