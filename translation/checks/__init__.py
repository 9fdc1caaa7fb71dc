"""Checks that compare an English sentence with a Chinese one."""
