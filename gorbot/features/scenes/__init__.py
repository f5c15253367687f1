"""Scenes: role-play that is recorded so that it can be cited as proof."""
