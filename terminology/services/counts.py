"""Counting terms and unknown words in the corpus."""

from django.db import transaction

from core import audit, jobs
from core.models import Job, User
from core.roles import Permission
from terminology.counting import CorpusCounts
from terminology.models import TermCount, UnknownWord
from terminology.selectors import COUNT_JOB


@transaction.atomic
def start_count(*, user: User | None) -> Job:
    if user:
        user.require(Permission.EDIT_TERMS)
    job = jobs.enqueue(COUNT_JOB, user=user, key="corpus")
    audit.record(user, "terms.count", job)
    return job


@transaction.atomic
def store_counts(*, counts: CorpusCounts) -> None:
    TermCount.objects.all().delete()
    TermCount.objects.bulk_create(
        (TermCount(key=key, count=count) for key, count in counts.terms.items()), batch_size=2000
    )
    UnknownWord.objects.filter(ignored=False).delete()
    UnknownWord.objects.bulk_create(
        (UnknownWord(**word._asdict()) for word in counts.commonest_unknown()),
        batch_size=2000,
        ignore_conflicts=True,
    )


@transaction.atomic
def ignore_unknown_word(*, word: UnknownWord, user: User) -> None:
    user.require(Permission.EDIT_TERMS)
    UnknownWord.objects.filter(pk=word.pk).update(ignored=True)
    audit.record(user, "terms.ignore_word")
