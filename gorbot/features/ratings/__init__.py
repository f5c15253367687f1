"""Ratings: wins and losses, ladders, seasons and cities."""
