from django.dispatch import Signal

released = Signal()
"""Sent with `release`, inside its transaction, once its sentences are stored."""
