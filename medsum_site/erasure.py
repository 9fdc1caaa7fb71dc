"""Erasure's part in the copies that `medsum restore` leaves in MEDSUM_HOME."""

from medsum_site.backup import set_aside
from summaries.erasure.parts import Erasing, batches, sweeps
from summaries.models import Summary


@sweeps.add
def sweep_set_aside_copies(erasing: Erasing) -> None:
    if not set_aside.readable_copies():
        return
    fingerprints = {
        fingerprint
        for batch in batches(erasing.summary_ids)
        for fingerprint in Summary.objects.filter(pk__in=batch).values_list(
            "fingerprint", flat=True
        )
    }
    for copy in set_aside.readable_copies():
        if set_aside.holds(copy, fingerprints, erasing.traces.names):
            set_aside.keep_only_audit_log(copy)
