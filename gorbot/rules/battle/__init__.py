"""Battles: the three-move table with flanks for moves and units for fighters."""
