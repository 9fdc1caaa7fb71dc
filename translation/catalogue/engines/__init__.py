"""Choosing, checking and comparing engines, and the pages for it."""
