"""The one number by which people know a summary, even after it is erased.

It is the workbench's, which the log noted when the summary was submitted. A summary that is only
in the corpus has none, and goes by C and its id.
"""

from collections.abc import Iterable

from core.models import AuditEvent

CORPUS_PREFIX = "C"
NUMBER_PATTERN = rf"^[{CORPUS_PREFIX}{CORPUS_PREFIX.lower()}]?[0-9]{{1,15}}$"
_SUBMIT = "summary.submit"
_IDS_PER_QUERY = 900


def summary_numbers(summary_ids: Iterable[int]) -> dict[int, str]:
    numbers = {pk: f"{CORPUS_PREFIX}{pk}" for pk in summary_ids}
    ids = [str(pk) for pk in numbers]
    for start in range(0, len(ids), _IDS_PER_QUERY):
        submits = AuditEvent.objects.filter(
            subject_type="summary", subject_id__in=ids[start : start + _IDS_PER_QUERY]
        ).filter(action=_SUBMIT)
        for pk, details in submits.values_list("subject_id", "details"):
            numbers[int(pk)] = str(details["draft"])
    return numbers


def summary_number(summary_id: int) -> str:
    return summary_numbers([summary_id])[summary_id]


def summary_id_of(number: str) -> int | None:
    """`number` matches `NUMBER_PATTERN`."""
    if number.upper().startswith(CORPUS_PREFIX):
        return int(number[1:])
    submit = AuditEvent.objects.filter(action=_SUBMIT, details__draft=int(number)).first()
    return int(submit.subject_id) if submit else None
