"""Which lexical patterns may go to Google, and an admin's consent to each."""

import hashlib
import re
from collections.abc import Collection, Sequence

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotate.queues.models import GOOGLE, PROPOSAL, WAITING, QueueItem
from core import audit, jobs
from core.errors import ConflictError, UserError
from core.models import Job, User
from core.roles import Permission
from language.tokens import fold, token_texts
from patterns import store
from patterns.mining.selectors import latest_run
from patterns.privacy import may_identify
from summaries.identifiers import find_identifiers
from summaries.models import Sentence, Summary
from terminology.selectors import current_tagger

GOOGLE_JOB = "queues.google"
MIN_SUMMARIES = 5
LIST_LENGTH = 500  # As many as a person will really read.

_PLAIN_ENGLISH = re.compile(r"[a-z ,.;:'\"()\[\]/&<>=+?!%|-]+")


def _frequent() -> QuerySet[QueueItem]:
    items = QueueItem.objects.filter(WAITING, is_class=False, summary_count__gte=MIN_SUMMARIES)
    return items.exclude(draft_source__in=(GOOGLE, PROPOSAL)).order_by("position", "pk")


def cleared() -> QuerySet[QueueItem]:
    """What an admin has let go, and Google has yet to translate."""
    return _frequent().filter(may_leave=True)


def next_list() -> list[QueueItem]:
    """The next patterns for an admin to read: frequent, free of identifiers, and not yet seen."""
    listed: list[QueueItem] = []
    patient_names = _patient_name_words()
    for batch in store.batched(_frequent().filter(may_leave=None)):
        plain = [
            item
            for item in batch
            if _PLAIN_ENGLISH.fullmatch(item.key)
            and patient_names.isdisjoint(item.keys)
            and not may_identify(item.key)
        ]
        masked = _words_masked_in_samples([item.key for item in plain])
        listed += [item for item in plain if masked.get(item.key, set()).isdisjoint(item.keys)]
        if len(listed) >= LIST_LENGTH:
            break
    return listed[:LIST_LENGTH]


def fingerprint(items: Sequence[QueueItem]) -> str:
    return hashlib.sha256("\n".join(item.key for item in items).encode()).hexdigest()


def send_to_google(*, seen: str, withheld: Collection[int], user: User) -> Job:
    """Let the list whose fingerprint is `seen` leave, except for the ids withheld."""
    user.require(Permission.APPROVE_PATTERNS)
    listed = next_list()
    if fingerprint(listed) != seen:
        raise ConflictError(_("The list has changed since you opened it. Read it again."))
    leaving = [item.pk for item in listed if item.pk not in withheld]
    with transaction.atomic():
        QueueItem.objects.filter(pk__in=[item.pk for item in listed]).update(may_leave=False)
        QueueItem.objects.filter(pk__in=leaving).update(may_leave=True)
        audit.record(user, "queue.clear_for_google", items=leaving)
        return resume_google(user=user)


def resume_google(*, user: User) -> Job:
    user.require(Permission.APPROVE_PATTERNS)
    google_key()
    return jobs.enqueue(GOOGLE_JOB, user=user, key="cleared")


def google_key() -> str:
    if not settings.MEDSUM_GOOGLE_API_KEY:
        raise UserError(_("No key for Google is set."))
    return settings.MEDSUM_GOOGLE_API_KEY


def _words(text: str) -> set[str]:
    return {word.lower() for word in token_texts(fold(text)) if word.isalpha()}


def _patient_name_words() -> set[str]:
    """Dictionary words are left to the samples, or one Mr. To would hold back every "to"."""
    names = Summary.objects.exclude(patient_name="").values_list("patient_name", flat=True)
    lexicon = current_tagger().lexicon
    words = {word for name in names.distinct().iterator() for word in _words(name)}
    return {word for word in words if len(word) > 2 and not lexicon.lookup(word)}


def _words_masked_in_samples(keys: Sequence[str]) -> dict[str, set[str]]:
    """A key alone does not show that its "kramer" was once "Dr. Kramer". Its samples do."""
    run = latest_run()
    mined = dict(run.patterns.filter(key__in=keys).values_list("key", "sample_ids")) if run else {}
    masked: dict[int, set[str]] = {}
    for batch in store.batched({pk for sample_ids in mined.values() for pk in sample_ids}):
        for pk, text, name in Sentence.objects.filter(pk__in=batch).values_list(
            "pk", "text", "section__summary__patient_name"
        ):
            spans = find_identifiers(text, [name])
            masked[pk] = _words(" ".join(text[span.start : span.end] for span in spans))
    return {
        key: {word for pk in sample_ids for word in masked.get(pk, ())}
        for key, sample_ids in mined.items()
    }
