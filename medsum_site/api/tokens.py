"""Issuing, finding, counting and revoking tokens."""

import hashlib
import secrets
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Case, F, Q, When
from django.utils import timezone
from django.utils.translation import gettext as _

from core import audit
from core.errors import InputError
from core.models import User
from core.roles import Permission
from medsum_site.api.models import Token

MAX_NAME_LENGTH = 100


def _digest(key: str) -> str:
    # The key is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(key.encode()).hexdigest()


@transaction.atomic
def issue_token(*, account: User, name: str, user: User | None) -> str:
    """The new key. It cannot be shown again."""
    if user:
        user.require(Permission.MANAGE_PEOPLE)
    if not (0 < len(name.strip()) <= MAX_NAME_LENGTH and name.isprintable()):
        message = _("Name the program that will use the token, in at most %(limit)d characters.")
        raise InputError(message % {"limit": MAX_NAME_LENGTH})
    key = f"medsum_{secrets.token_urlsafe(32)}"
    token = Token.objects.create(account=account, name=name.strip(), digest=_digest(key))
    audit.record(user, "token.issue", token, account=account.username)
    return key


@transaction.atomic
def revoke_token(*, token: Token, user: User) -> None:
    user.require(Permission.MANAGE_PEOPLE)
    if Token.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now()):
        audit.record(user, "token.revoke", token)


def revoke_tokens_of(*, person: User, user: User | None, **kwargs: Any) -> None:
    """Switching an account on again must not bring its old keys back."""
    for token in Token.objects.filter(account=person, revoked_at=None):
        token.revoked_at = timezone.now()
        token.save(update_fields=["revoked_at"])
        audit.record(user, "token.revoke", token)


def valid_token(key: str) -> Token | None:
    tokens = Token.objects.filter(digest=_digest(key), revoked_at=None, account__is_active=True)
    return tokens.select_related("account").first()


def count_use(token: Token) -> bool:
    """False if the token has had its requests for this minute."""
    minute = timezone.now().replace(second=0, microsecond=0)
    this_minute = Q(used_in_minute=minute)
    spent = this_minute & Q(uses__gte=settings.MEDSUM_API_REQUESTS_PER_MINUTE)
    uses = Case(When(this_minute, then=F("uses") + 1), default=1)
    return bool(Token.objects.filter(~spent, pk=token.pk).update(uses=uses, used_in_minute=minute))
