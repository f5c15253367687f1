"""The stored results and ladders. All of it can be worked out again from the journals."""
