"""The instruction library: the hospital's wording for what a family is told to do."""
