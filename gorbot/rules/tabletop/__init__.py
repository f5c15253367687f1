"""What the dice rulesets share: dice expressions, sheets, the field of fighters and the reading of orders."""
