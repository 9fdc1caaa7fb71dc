from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from core.files import ENCODINGS
from language.entries import MAX_TERM_LENGTH
from language.slots import SlotClass
from language.standing import standing_choices
from terminology.classes import class_choices

# Rules find these; a list of terms seldom holds them.
_BY_RULE = (SlotClass.DATE, SlotClass.NUMBER, SlotClass.PRONOUN)


def term_classes() -> list[tuple[str, str]]:
    return [choice for choice in class_choices() if choice[0] not in _BY_RULE]


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=MAX_TERM_LENGTH)
    slot_class = forms.ChoiceField(required=False, choices=class_choices)
    standing = forms.ChoiceField(required=False, choices=standing_choices)
    source = forms.CharField(required=False, max_length=100)

    def criteria(self) -> dict[str, Any]:
        self.is_valid()  # A filter that makes no sense is left out.
        criteria = dict(self.cleaned_data)
        return {"query": criteria.pop("q", ""), **criteria}


class TermForm(forms.Form):
    english = forms.CharField(
        label=_("English"),
        max_length=MAX_TERM_LENGTH,
        help_text=_(
            "Plurals and hyphens need no entry of their own. An abbreviation keeps its case."
        ),
        widget=forms.TextInput({"lang": "en", "autofocus": True}),
    )
    slot_class = forms.ChoiceField(label=_("Class"), choices=lambda: [("", "—"), *class_choices()])
    chinese = forms.CharField(
        label=_("Chinese"),
        max_length=MAX_TERM_LENGTH,
        required=False,
        help_text=_("Leave it empty for a drug's name, which stays as written."),
        widget=forms.TextInput({"lang": "zh-Hant-TW"}),
    )
    note = forms.CharField(label=_("Note"), max_length=2000, required=False)
    ambiguous = forms.BooleanField(
        label=_("This is one of several meanings: flag it wherever it occurs"), required=False
    )
    seen_revision = forms.IntegerField(required=False, widget=forms.HiddenInput)


class UploadForm(forms.Form):
    default_class = forms.ChoiceField(
        label=_("Class of rows that name none"),
        required=False,
        choices=lambda: [("", _("Tell from the list, or else a dictionary word")), *term_classes()],
    )
    encoding = forms.ChoiceField(
        label=_("Text encoding"),
        required=False,
        choices=[("", _("Tell from the file")), *ENCODINGS.items()],
    )
    approved = forms.BooleanField(
        label=_("The hospital has reviewed these terms: import them as approved"), required=False
    )
