from django.dispatch import Signal

# Sent with `run` inside the transaction that completes a run or changes its order.
run_finished = Signal()
