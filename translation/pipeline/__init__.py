"""The steps from a block to its checked Chinese."""
