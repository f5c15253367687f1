"""What the bot does with a line that it hears. Start with `hearing`."""
