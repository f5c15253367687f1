"""People, their characters, and the proof of who they are."""
