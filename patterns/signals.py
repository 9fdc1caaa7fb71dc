"""How the doctors' queues, which this app may not import, hear of changes."""

from django.dispatch import Signal

# Sent with `changes` and `user` before the patterns' rows are written, so that every transaction
# locks a queue's row before its pattern's.
patterns_changing = Signal()
pattern_proposed = Signal()  # Sent with `proposal`.
