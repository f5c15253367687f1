"""Reading what people type: commands, terms, times, and whether a line is a pose or talk."""
