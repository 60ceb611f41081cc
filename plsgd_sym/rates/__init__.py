"""Step-size conditions, rates and noise floors, derived from a checked document."""
