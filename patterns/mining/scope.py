"""Which summaries and sections a run reads."""

from dataclasses import dataclass, field

from django.db.models import QuerySet
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from summaries.blocks import Kind
from summaries.models import CorpusImport, Sentence, Summary
from summaries.sections import KINDS

OTHER_SECTIONS = "other"  # Under an unknown heading, or none.
PROSE = (Kind.SENTENCE, Kind.INSTRUCTION)  # Rules write the other rows, and fields hold names.


def section_titles() -> dict[str, str]:
    in_chinese = (get_language() or "").startswith("zh")
    titles = {kind.key: kind.chinese if in_chinese else kind.english for kind in KINDS}
    return titles | {OTHER_SECTIONS: _("Other sections")}


@dataclass(frozen=True)
class Scope:
    """An empty field leaves nothing out. Dates are in ISO form."""

    sections: list[str] = field(default_factory=list)
    imports: list[int] = field(default_factory=list)
    purpose: str = ""
    external_ids: list[str] = field(default_factory=list)
    discharged_from: str = ""
    discharged_until: str = ""

    def summaries(self) -> QuerySet[Summary]:
        conditions = {
            "corpus_import_id__in": self.imports,
            "purpose": self.purpose,
            "external_id__in": self.external_ids,
            "discharged_on__gte": self.discharged_from,
            "discharged_on__lte": self.discharged_until,
        }
        chosen = Summary.objects.filter(**{name: v for name, v in conditions.items() if v})
        if self.sections:
            chosen = chosen.filter(sections__key__in=self._section_keys())
        return chosen

    def sentences(self, summary_ids: list[int]) -> QuerySet[Sentence]:
        chosen = Sentence.objects.filter(section__summary_id__in=summary_ids, kind__in=PROSE)
        if self.sections:
            chosen = chosen.filter(section__key__in=self._section_keys())
        return chosen.order_by("section__summary_id", "section__position", "position")

    def describe(self) -> list[str]:
        titles = section_titles()
        parts = [titles.get(key, key) for key in self.sections]
        parts += CorpusImport.objects.filter(pk__in=self.imports).values_list("name", flat=True)
        if self.purpose:
            parts.append(str(Summary.Purpose(self.purpose).label))
        if self.external_ids:
            parts.append(_("Summaries chosen by id: %(n)d") % {"n": len(self.external_ids)})
        if self.discharged_from or self.discharged_until:
            parts.append(f"{self.discharged_from or '…'} – {self.discharged_until or '…'}")
        return parts

    def _section_keys(self) -> list[str]:
        return [self.stored_key(key) for key in self.sections]

    @staticmethod
    def stored_key(key: str) -> str:
        return "" if key == OTHER_SECTIONS else key
