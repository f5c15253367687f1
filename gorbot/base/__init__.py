"""Small things that every layer needs: text, notes, refusals and files. They know no game and no platform."""
