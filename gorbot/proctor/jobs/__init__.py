"""Work that follows a decision: letters, transcript files and erasure."""
