"""Words out: the catalogue of messages, and what the bot says of a fight."""
