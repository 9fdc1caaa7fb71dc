"""Mining and its parsers."""
