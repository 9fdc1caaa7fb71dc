"""Discarding and erasing: who may, and the pages that ask."""
