"""What the bot says: the catalogue of messages, and the sentences that tell of a fight."""
