"""Stored model versions, and the engine in use."""
