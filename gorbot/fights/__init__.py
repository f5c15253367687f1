"""One life cycle for every ruleset. Pure: `decide` gives entries, and `apply` gives the next state."""
