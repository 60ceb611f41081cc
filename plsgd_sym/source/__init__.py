"""Files to formulas and directives, with exact positions."""
