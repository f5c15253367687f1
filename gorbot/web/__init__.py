"""The site. It only reads."""
