from django import forms
from django.utils.translation import gettext_lazy as _

from annotate.sheets.dates import Era


class HospitalForm(forms.Form):
    name = forms.CharField(label=_("The hospital's name"), max_length=100)
    phone = forms.CharField(
        label=_("Phone number for families"),
        max_length=100,
        help_text=_("One that is answered at night, with its extension."),
    )
    era = forms.TypedChoiceField(
        label=_("Years on the copies"),
        choices=[(Era.ROC.value, "民國115年"), (Era.WESTERN.value, "2026年")],
        coerce=Era,
        widget=forms.RadioSelect,
    )


class ExplanationForm(forms.Form):
    version = forms.CharField(widget=forms.HiddenInput, required=False)
    english = forms.CharField(label=_("The diagnosis, in English"), max_length=200)
    text = forms.CharField(
        label=_("In plain words"),
        max_length=60,
        widget=forms.TextInput({"lang": "zh-Hant-TW", "autocomplete": "off"}),
        help_text=_("One short sentence that is true of every patient who has it."),
    )
