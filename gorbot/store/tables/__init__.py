"""Every table. Any change here needs a migration."""
