"""How the doctors' queues, which this app may not import, hear of changes."""

from django.dispatch import Signal

patterns_changed = Signal()  # keys
pattern_proposed = Signal()  # proposal
