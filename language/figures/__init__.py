"""Numbers, units, dates and frequencies, read by value from either language."""
