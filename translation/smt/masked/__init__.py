"""Phrase-based translation with the slots masked: everything before and after the decoder."""
