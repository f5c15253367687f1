"""The tables of seasons, cities and captives. Any change here needs a migration."""
