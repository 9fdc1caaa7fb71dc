"""The workbench's forms. Rules about the text itself belong to the services."""

from typing import Any, Self

from django import forms
from django.utils.translation import gettext_lazy as _

from annotate.workbench import worklist
from core.errors import InputError
from core.files import ENCODINGS
from core.models import User
from language.slots import SlotClass
from summaries.documents import MAX_FIELD_CHARACTERS
from summaries.models import Summary
from translation.drafts.models import Cause

LARGEST_INTEGER = 2**31 - 1
NO_AUTOFILL = {"autocomplete": "off"}
_DAY = forms.DateInput({"type": "date"}, format="%Y-%m-%d")


class PatientForm(forms.Form):
    patient_name = forms.CharField(
        label=_("Patient's name"), required=False, max_length=MAX_FIELD_CHARACTERS,
        widget=forms.TextInput(NO_AUTOFILL),
    )  # fmt: skip
    chart_number = forms.CharField(
        label=_("Chart number"),
        required=False,
        max_length=MAX_FIELD_CHARACTERS,
        widget=forms.TextInput(NO_AUTOFILL),
    )


class DetailsForm(PatientForm):
    admitted_on = forms.DateField(label=_("Admitted"), required=False, widget=_DAY)
    discharged_on = forms.DateField(label=_("Discharged"), required=False, widget=_DAY)
    allergies = forms.CharField(
        label=_("Allergies"),
        required=False,
        max_length=2000,
        help_text=_("One on each line, with any reaction in brackets: Penicillin (rash)"),
        widget=forms.Textarea({"rows": 3, "spellcheck": "false", **NO_AUTOFILL}),
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for field in self.fields.values():
            field.show_hidden_initial = True

    def changes(self) -> dict[str, Any]:
        """Only what its sender changed, so that a stale form undoes nobody's correction."""
        fields = cleaned(self)
        return {name: fields[name] for name in self.changed_data}

    @classmethod
    def showing(cls, summary: Summary) -> Self:
        initial = {name: getattr(summary, name) for name in cls.base_fields}
        return cls(initial=initial | {"allergies": "\n".join(summary.allergies)})

    def clean_allergies(self) -> list[str]:
        return [
            line.strip() for line in self.cleaned_data["allergies"].splitlines() if line.strip()
        ]


class PasteForm(PatientForm):
    text = forms.CharField(
        label=_("English discharge summary"),
        required=False,
        strip=False,
        # Some browsers send what they spell-check to their maker.
        widget=forms.Textarea(
            {"rows": 15, "lang": "en", "spellcheck": "false", "autofocus": True, **NO_AUTOFILL}
        ),
    )
    encoding = forms.ChoiceField(
        label=_("Text encoding"),
        required=False,
        choices=[("", _("Tell from the file")), *ENCODINGS.items()],
    )
    full = forms.BooleanField(
        label=_("The family wants the full translation, and not only the sheet"), required=False
    )


class WorklistForm(forms.Form):
    query = forms.CharField(required=False, max_length=200)
    owner = forms.ChoiceField(label=_("Owner"), required=False)
    age = forms.TypedChoiceField(
        label=_("Waiting time"),
        required=False,
        coerce=int,
        choices=[
            ("", _("Any waiting time")),
            ("1", _("Waiting over a day")),
            ("3", _("Waiting over 3 days")),
            ("7", _("Waiting over a week")),
        ],
    )
    page = forms.IntegerField(required=False, min_value=1, max_value=100_000)

    def __init__(self, *args: Any, user: User, people: list[User]) -> None:
        super().__init__(*args)
        self.fields["owner"].choices = [  # type: ignore[attr-defined]
            ("", _("Any owner")),
            *([(user.pk, _("Mine"))] if user in people else []),
            (worklist.NOBODY, _("No owner")),
            *((person.pk, str(person)) for person in people if person != user),
        ]


class VersionForm(forms.Form):
    """`since` is the version of the summary that the page shows; `base`, that of the sentence."""

    since = forms.IntegerField(min_value=0, max_value=LARGEST_INTEGER)
    base = forms.IntegerField(min_value=0, max_value=LARGEST_INTEGER, required=False)


class SaveForm(forms.Form):
    base = forms.IntegerField(min_value=0, max_value=LARGEST_INTEGER)
    save_id = forms.CharField(max_length=64)
    editing_ms = forms.IntegerField(min_value=0, required=False)
    via = forms.ChoiceField(
        required=False,
        choices=[
            (cause, cause)
            for cause in (
                Cause.EDIT,
                Cause.ALTERNATIVE,
                Cause.SIMILAR,
                Cause.READING,
                Cause.RESTORE,
            )
        ],
    )
    reading_key = forms.CharField(required=False, max_length=200)
    reading = forms.CharField(required=False, max_length=200)


class ProposalForm(forms.Form):
    kind = forms.ChoiceField(choices=[("term", "term"), ("pattern", "pattern")])
    english = forms.CharField(required=False)
    chinese = forms.CharField(required=False)
    slot_class = forms.ChoiceField(choices=[(each, each) for each in SlotClass])
    pattern_english = forms.CharField(required=False)
    pattern_chinese = forms.CharField(required=False)


def cleaned(form: forms.Form) -> dict[str, Any]:
    """For forms that a script sends, whose errors are shown as one message."""
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        raise InputError(f"{form[name].label}: {errors[0]}")
    return form.cleaned_data
