"""Deciding what stands: claims, flags, the judge's rulings, and prizes."""
