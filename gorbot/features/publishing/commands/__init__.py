"""The chat commands that link to the site, unlist a fight and release one's words."""
