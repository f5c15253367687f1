"""The combat system of Tirikelu."""
