from django import forms
from django.utils.translation import gettext_lazy as _

from summaries.documents import MAX_FIELD_CHARACTERS
from summaries.erasure.services import Reason

_CLINICIANS_REASONS = (Reason.WRONG_PATIENT, Reason.DUPLICATE, Reason.NOT_NEEDED, Reason.OTHER)


class PatientForm(forms.Form):
    chart_number = forms.CharField(
        label=_("Chart number"),
        max_length=MAX_FIELD_CHARACTERS,
        widget=forms.TextInput({"autocomplete": "off", "autofocus": True}),
    )


class ErasureForm(forms.Form):
    reason = forms.TypedChoiceField(
        label=_("Reason"), choices=Reason.choices, coerce=Reason, widget=forms.RadioSelect
    )


class DiscardForm(forms.Form):
    reason = forms.TypedChoiceField(
        label=_("Reason"),
        choices=[(reason.value, reason.label) for reason in _CLINICIANS_REASONS],
        coerce=Reason,
        widget=forms.RadioSelect,
    )
