"""Work that is done beside play: transcript files, backups, erasure, and watching the clock."""
