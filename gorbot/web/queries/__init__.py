"""What the site may read. Each query sees only public fights."""
