"""Captives: who holds whom after a fight, and how that ends."""
