"""A module for each page, with its JSON and its downloads."""
