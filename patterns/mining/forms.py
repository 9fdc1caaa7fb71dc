from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from patterns.mining.algorithms.corpus import ORDERS
from patterns.mining.models import Clustering, QueueOrder
from patterns.mining.models.run import NO_PARSER
from patterns.mining.parser_choice import installed_parsers
from patterns.mining.scope import Scope, section_titles
from patterns.mining.services import MAX_NUMBER
from summaries.models import CorpusImport, Section, Summary

PARSER_LABELS = {"stanza": "Stanza", "spacy": "spaCy", NO_PARSER: _("None: boundary words")}


def _date(label: Any) -> forms.DateField:
    return forms.DateField(
        label=label, required=False, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d")
    )


class RunForm(forms.Form):
    min_count = forms.IntegerField(
        label=_("Minimum count"),
        min_value=1,
        max_value=MAX_NUMBER,
        help_text=_("A pattern must occur this often. About 10 suits millions of words."),
    )
    parser = forms.ChoiceField(label=_("Parser"))
    clustering = forms.ChoiceField(
        label=_("Clustering"),
        choices=Clustering,
        help_text=_("Single link is the paper's. Shared frame does not chain unlike patterns."),
    )
    queue_order = forms.ChoiceField(
        label=_("Order of the queues"),
        choices=QueueOrder,
        help_text=_("You can change this after the run, when the orders have been compared."),
    )
    seed = forms.IntegerField(
        label=_("Seed"),
        min_value=0,
        max_value=MAX_NUMBER,
        initial=0,
        help_text=_("The same seed draws the same sample sentences, and reuses their parses."),
    )
    sections = forms.MultipleChoiceField(
        label=_("Sections"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("Tick none to mine them all."),
    )
    imports = forms.TypedMultipleChoiceField(
        label=_("Imports"),
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("Tick none to mine them all."),
    )
    purpose = forms.ChoiceField(
        label=_("Summaries"), required=False, choices=[("", _("All")), *Summary.Purpose.choices]
    )
    discharged_from = _date(_("Discharged from"))
    discharged_until = _date(_("Discharged until"))

    def __init__(self, data: Any = None) -> None:
        initial = {"min_count": settings.MEDSUM_MINING_MIN_COUNT, "parser": settings.MEDSUM_PARSER}
        super().__init__(data, initial=initial)
        in_use = set(Section.objects.order_by().values_list("key", flat=True).distinct())
        imports = CorpusImport.objects.filter(removed_at=None, added__gt=0).order_by("-pk")
        choices = {
            "parser": [(name, PARSER_LABELS[name]) for name in (*installed_parsers(), NO_PARSER)],
            "sections": [
                (key, title)
                for key, title in section_titles().items()
                if Scope.stored_key(key) in in_use
            ],
            "imports": list(imports.values_list("pk", "name")),
        }
        for name, offered in choices.items():
            self.fields[name].choices = offered  # type: ignore[attr-defined]

    def options(self) -> dict[str, Any]:
        """The arguments of `start_run`."""
        options = dict(self.cleaned_data)
        scope = Scope(
            sections=options.pop("sections"),
            imports=options.pop("imports"),
            purpose=options.pop("purpose"),
            discharged_from=str(options.pop("discharged_from") or ""),
            discharged_until=str(options.pop("discharged_until") or ""),
        )
        return options | {"scope": scope}


class OrderForm(forms.Form):
    queue_order = forms.ChoiceField(choices=QueueOrder)


class BrowseForm(forms.Form):
    kind = forms.ChoiceField(
        required=False,
        choices=[
            ("class", _("Class patterns")),
            ("lexical", _("Lexical patterns")),
            ("covered", _("Covered patterns")),
        ],
    )
    order = forms.TypedChoiceField(
        required=False, coerce=int, empty_value=None, choices=[(n, n) for n in ORDERS]
    )
    text = forms.CharField(required=False, max_length=200)
