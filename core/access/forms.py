from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth import forms as auth_forms
from django.utils.translation import gettext_lazy as _

from core.access.directory import DirectoryUnavailable
from core.access.labels import action_label
from core.access.lockout import plain_username
from core.access.numbers import NUMBER_PATTERN
from core.access.selectors import audit_actions
from core.models import User
from core.roles import Role

_PASSWORD_RULE = _("At least 12 characters, not all digits, and not a common password.")


class SignInForm(auth_forms.AuthenticationForm):
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": _("The username or password is wrong."),
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = _("Username")

    def clean_username(self) -> str:
        typed = plain_username(self.cleaned_data["username"])
        self.account = User.objects.filter(username__iexact=typed).first()
        return self.account.username if self.account else typed

    def clean(self) -> dict[str, Any]:
        try:
            return super().clean()
        except DirectoryUnavailable:
            raise forms.ValidationError(
                _("The hospital's directory cannot be reached. Try again, or tell an admin.")
            ) from None

    def confirm_login_allowed(self, user: Any) -> None:
        super().confirm_login_allowed(user)
        if not user.roles:
            raise forms.ValidationError(_("Your account has no role yet. Ask an admin for one."))


class OwnPasswordForm(auth_forms.PasswordChangeForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].help_text = _PASSWORD_RULE
        self.fields["new_password2"].help_text = ""

    def clean_new_password1(self) -> str:
        password = self.cleaned_data["new_password1"]
        if password == self.cleaned_data.get("old_password"):
            raise forms.ValidationError(_("Choose a password other than the present one."))
        return password


class TemporaryPasswordForm(forms.Form):
    password = forms.CharField(
        label=_("Temporary password"),
        help_text=_PASSWORD_RULE,
        strip=False,
        max_length=200,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class _PersonDetailsForm(forms.Form):
    full_name = forms.CharField(
        label=_("Name"), max_length=150, help_text=_("As it is printed on a patient's copy.")
    )
    roles = forms.MultipleChoiceField(
        label=_("Roles"), choices=Role.choices, required=False, widget=forms.CheckboxSelectMultiple
    )


class PersonForm(_PersonDetailsForm):
    is_active = forms.BooleanField(label=_("May sign in"), required=False)
    seen = forms.CharField(required=False, widget=forms.HiddenInput)


class NewPersonForm(_PersonDetailsForm, TemporaryPasswordForm):
    username = forms.CharField(
        label=_("Username"),
        max_length=150,
        widget=forms.TextInput({"autocomplete": "off", "autofocus": True}),
    )
    field_order = ["username", "full_name", "roles", "password"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["roles"].required = True
        if settings.MEDSUM_LDAP_URL:
            self.fields["password"].required = False
            self.fields["password"].help_text = _(
                "Leave it empty for a person who signs in through the hospital's directory."
            )


def _action_choices() -> list[tuple[str, Any]]:
    return [("", _("Any action")), *((action, action_label(action)) for action in audit_actions())]


class AuditSearchForm(forms.Form):
    """It travels in the URL, so it has no field for a patient's name or chart number."""

    actor = forms.CharField(label=_("Username"), required=False, max_length=150)
    action = forms.ChoiceField(label=_("Action"), required=False, choices=_action_choices)
    summary = forms.RegexField(
        NUMBER_PATTERN,
        label=_("Summary number"),
        required=False,
        strip=True,
        error_messages={"invalid": _("Write it as 24, or as C24 for one in the corpus only.")},
    )
    since = forms.DateField(
        label=_("From date"), required=False, widget=forms.DateInput({"type": "date"})
    )
    until = forms.DateField(
        label=_("To date"), required=False, widget=forms.DateInput({"type": "date"})
    )
    before = forms.IntegerField(required=False, min_value=1, max_value=2**62)
