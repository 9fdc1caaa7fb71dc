"""Changes to people. `user` is the admin who acts, or None for a command."""

import hashlib
import json
from collections.abc import Iterable

from axes.utils import reset
from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.dispatch import Signal
from django.utils.translation import gettext as _

from core import audit
from core.access.lockout import plain_username
from core.access.models import TemporaryPassword
from core.errors import ConflictError, InputError
from core.models import User
from core.roles import Permission, Role

# Sent with `person` and `user`, for whatever else lets a person in.
person_switched_off = Signal()


class StaleFormError(ConflictError):
    pass


@transaction.atomic
def add_person(
    *, username: str, full_name: str, roles: Iterable[str], password: str | None, user: User | None
) -> User:
    """Without a password, the person signs in through the directory."""
    _require_admin(user)
    person = User(username=plain_username(username), full_name=full_name, roles=_ordered(roles))
    _give_password(person, password)
    try:
        person.clean_fields()
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from None
    try:
        person.save()
    except IntegrityError:
        raise ConflictError(_("Somebody already has this username.")) from None
    if user and password:
        TemporaryPassword.objects.create(user=person)
    audit.record(user, "person.add", person, username=person.username, roles=person.roles)
    return person


def state_of(person: User) -> str:
    """What a form carries, to show that nobody has changed the person since it was opened."""
    facts = (person.full_name, person.roles, person.is_active, person.sign_in_round)
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:16]


@transaction.atomic
def change_person(
    *,
    person: User,
    full_name: str,
    roles: Iterable[str],
    is_active: bool,
    user: User | None,
    seen: str = "",
) -> None:
    _require_admin(user)
    # Locked, so that two admins cannot remove each other at the same moment.
    active = list(User.objects.filter(is_active=True).select_for_update(no_key=True).order_by("pk"))
    person.refresh_from_db(from_queryset=User.objects.select_for_update(no_key=True))
    if seen not in ("", state_of(person)):
        raise StaleFormError(
            _("Somebody else changed this person, so nothing was saved. This is how they stand.")
        )
    admins = {each.pk for each in active if Role.ADMIN in each.roles}
    roles = _ordered(roles)
    if admins == {person.pk} and not (is_active and Role.ADMIN in roles):
        raise ConflictError(_("This is the only admin. Make somebody else an admin first."))
    if is_active != person.is_active:
        person.sign_in_round += 1
        if not is_active:
            person_switched_off.send(User, person=person, user=user)
    person.full_name, person.roles, person.is_active = full_name, roles, is_active
    person.save(update_fields=["full_name", "roles", "is_active", "sign_in_round"])
    audit.record(
        user, "person.change", person, username=person.username, roles=roles, active=is_active
    )


@transaction.atomic
def set_password(*, person: User, password: str, user: User | None) -> None:
    """This ends the person's other sign-ins. One chosen by an admin is temporary."""
    TemporaryPassword.objects.filter(user=person).delete()
    if user and user != person:
        _require_admin(user)
        TemporaryPassword.objects.create(user=person)
    _give_password(person, password)
    person.save(update_fields=["password"])
    reset(username=plain_username(person.username))
    audit.record(user, "person.set_password", person, username=person.username)


@transaction.atomic
def unlock(*, person: User, user: User | None) -> None:
    _require_admin(user)
    reset(username=plain_username(person.username))
    audit.record(user, "person.unlock", person, username=person.username)


@transaction.atomic
def follow_directory(*, username: str, full_name: str, roles: Iterable[str]) -> User:
    """Roles that have a directory group follow it. The others stay as an admin set them."""
    person, is_new = User.objects.get_or_create(username=username)
    if is_new:
        person.set_unusable_password()
    kept = [role for role in person.roles if role not in settings.MEDSUM_LDAP_ROLE_GROUPS]
    before, person.roles = person.roles, _ordered([*kept, *roles])
    person.full_name = full_name[:150] or person.full_name
    person.save(update_fields=["full_name", "roles", "password"])
    if person.roles != before:
        audit.record(None, "person.directory_roles", person, username=username, roles=person.roles)
    return person


def _require_admin(user: User | None) -> None:
    if user:
        user.require(Permission.MANAGE_PEOPLE)


def _ordered(roles: Iterable[str]) -> list[str]:
    chosen = set(roles)
    return [role for role in Role.values if role in chosen]


def _give_password(person: User, password: str | None) -> None:
    if password is not None:
        try:
            validate_password(password, person)
        except ValidationError as error:
            raise InputError(" ".join(error.messages)) from None
    person.set_password(password)
