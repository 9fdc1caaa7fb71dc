"""Erasing summaries, with whatever of their patients has spread to other tables and files."""
