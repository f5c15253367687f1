"""The chat commands about people, their characters and their channels."""
