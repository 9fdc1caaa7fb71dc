from django import forms
from django.utils.translation import gettext_lazy as _

from patterns.instructions.library import MAX_CHARACTERS


def _line(language: str) -> forms.TextInput:
    return forms.TextInput({"lang": language, "autocomplete": "off"})


class InstructionForm(forms.Form):
    version = forms.CharField(widget=forms.HiddenInput, required=False)
    english = forms.CharField(
        label=_("English"),
        widget=forms.Textarea({"rows": 3, "lang": "en", "autofocus": True}),
        help_text=_("Each way of writing it on a line of its own."),
    )
    chinese = forms.CharField(
        label=_("Chinese"), max_length=MAX_CHARACTERS, widget=_line("zh-Hant-TW")
    )
    indonesian = forms.CharField(
        label=_("Indonesian"), required=False, max_length=MAX_CHARACTERS, widget=_line("id")
    )
    vietnamese = forms.CharField(
        label=_("Vietnamese"),
        required=False,
        max_length=MAX_CHARACTERS,
        widget=_line("vi"),
        help_text=_("For carers. If you change the Chinese and not these, they are emptied."),
    )
    topic = forms.CharField(label=_("Topic"), required=False, max_length=60)
