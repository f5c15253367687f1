"""Reading what captains type: posts, numbered actions, orders in brackets, and commands."""
