"""What a host can set: the config file, rule packs and wording."""
