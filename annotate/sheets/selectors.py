"""Reading what the hospital has set for its sheets."""

import hashlib
from collections.abc import Sequence
from functools import cache

from django.conf import settings
from django.db.models import Count, Max

from annotate.sheets.carer import LANGUAGES, PHRASES
from annotate.sheets.copy import Letterhead, Line
from annotate.sheets.dates import Era
from annotate.sheets.explaining import Explainer
from annotate.sheets.models import CarerLanguage, Explanation, Hospital
from core.caching import Latest
from language.standing import Standing
from patterns.instructions.services import STARTER
from terminology.selectors import current_tagger
from translation.drafts.scope import Part, part_of

_explainer: Latest[Explainer] = Latest()


def hospital() -> Letterhead:
    row = Hospital.objects.first() or Hospital()
    return Letterhead(row.name or settings.MEDSUM_HOSPITAL, row.phone, Era(row.era))


def plain_words(lines: Sequence[Line]) -> dict[str, str]:
    """For the diagnoses that the sheet prints, by each row's position."""
    printed = (line for line in lines if line.on_sheet and not line.withheld)
    diagnoses = [it for it in printed if part_of(it.section_key, it.block) == Part.DIAGNOSES]
    if not diagnoses:
        return {}
    tagger = current_tagger()
    version = Explanation.objects.aggregate(count=Count("pk"), latest=Max("changed_at"))
    # "approved" sorts first, so the reverse lets it replace an unreviewed one.
    in_use = Explanation.objects.exclude(standing=Standing.REJECTED).order_by("-standing", "pk")
    explainer = _explainer.get(
        (tagger, *version.values()),
        lambda: Explainer(in_use.values_list("english", "text"), tagger),
    )
    return explainer.explain(diagnoses)


@cache
def shipped_wordings_digest() -> str:
    """An upgrade that changes what a carer would read needs the hospital's approval again."""
    return hashlib.sha256(PHRASES.read_bytes() + STARTER.read_bytes()).hexdigest()


def approved_languages() -> dict[str, str]:
    """Each code with the language's own name."""
    approvals = CarerLanguage.objects.filter(digest=shipped_wordings_digest())
    codes = set(approvals.values_list("code", flat=True))
    return {code: name for code, name in LANGUAGES.items() if code in codes}
