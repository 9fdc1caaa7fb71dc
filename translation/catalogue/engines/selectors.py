"""What the engine pages show."""

from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from core.models import Job
from language.flags import Flag
from translation.catalogue.engines import registry
from translation.catalogue.engines.models import Comparison
from translation.catalogue.engines.services import HEALTH_JOB, TRIAL_JOB

TITLES = {
    "builtin": _("Built-in decoder"),
    "moses": _("Moses"),
    "llm": _("Language model"),
    "neural": _("Open model"),
}
_DESCRIPTIONS = {
    "builtin": _(
        "Needs nothing else, learns from released work, and takes over when another engine fails."
    ),
    "moses": _("The Moses decoder, on MedSum's model or on the hospital's own."),
    "llm": _(
        "A chat model on the hospital's own server. Each answer is verified before it is used."
    ),
    "neural": _(
        "A model that MedSum runs itself, for the sentences that the built-in one is unsure of."
    ),
}


class EngineStatus(NamedTuple):
    name: str
    title: Promise
    description: Promise
    in_use: bool
    missing_setup: str
    check: Job | None  # The latest check of its health.


class ComparedDraft(NamedTuple):
    engine: Promise
    text: str
    flags: list[Flag]


class ComparedSentence(NamedTuple):
    number: int
    english: str
    reference: str
    drafts: list[ComparedDraft]


def engine_statuses() -> list[EngineStatus]:
    chosen = registry.chosen_name()
    checks = Job.objects.filter(kind__in=(HEALTH_JOB, TRIAL_JOB)).order_by("pk")
    return [
        EngineStatus(
            name,
            TITLES[name],
            _DESCRIPTIONS[name],
            name == chosen,
            registry.missing_setup(name),
            checks.filter(key=name).last(),
        )
        for name in registry.ENGINE_NAMES
    ]


def comparisons() -> QuerySet[Comparison]:
    newest_first = Comparison.objects.select_related("job__created_by").order_by("-pk")
    return newest_first.defer("pairs", "drafts")


def compared_sentences(comparison: Comparison, only_differing: bool) -> list[ComparedSentence]:
    sentences = []
    for index, by_engine in enumerate(zip(*comparison.drafts, strict=True)):
        drafts = [
            ComparedDraft(TITLES[name], draft["text"], list(map(Flag.from_stored, draft["flags"])))
            for name, draft in zip(comparison.engines, by_engine, strict=True)
        ]
        if not only_differing or len({draft.text for draft in drafts}) > 1:
            english, reference = comparison.pairs[index]
            sentences.append(ComparedSentence(index + 1, english, reference, drafts))
    return sentences
