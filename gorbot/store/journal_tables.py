"""The tables of tournaments, titles and scenes. Any change here needs a migration."""
