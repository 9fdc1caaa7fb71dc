"""Sign-in by LDAP or Active Directory. An account with no password here is the directory's."""

import logging
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.http import HttpRequest

from core.access import services
from core.access.checks import tight_dn
from core.access.lockout import plain_username
from core.models import User

logger = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 5
_NO_SUCH_OBJECT, _INVALID_CREDENTIALS = 32, 49


class DirectoryUnavailable(Exception):
    """Not the person's fault, so it does not count towards a lockout."""


class DirectoryPerson(NamedTuple):
    full_name: str
    roles: list[str]


class DirectoryBackend(ModelBackend):
    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **kwargs: Any,
    ) -> User | None:
        # Many directories take an empty password as a successful anonymous bind.
        if not (settings.MEDSUM_LDAP_URL and username and password):
            return None
        account = User.objects.filter(username__iexact=username).first()
        if account and (account.has_usable_password() or not account.is_active):
            return None
        person = look_up(plain_username(username), password)
        if person is None or not (account or person.roles):
            return None
        return services.follow_directory(
            username=account.username if account else plain_username(username),
            full_name=person.full_name,
            roles=person.roles,
        )


def look_up(username: str, password: str) -> DirectoryPerson | None:
    """The person, if the directory has exactly one of that name and accepts the password."""
    from ldap3.core.exceptions import LDAPException
    from ldap3.utils.conv import escape_filter_chars

    attribute = settings.MEDSUM_LDAP_USER_ATTRIBUTE
    try:
        with _bound(settings.MEDSUM_LDAP_BIND_DN, settings.MEDSUM_LDAP_BIND_PASSWORD) as reader:
            if not reader.bound:
                raise _unavailable("it refused MEDSUM_LDAP_BIND_DN")
            entries = _search(
                reader,
                settings.MEDSUM_LDAP_USER_BASE,
                f"({attribute}={escape_filter_chars(username)})",
                attributes=[attribute, "displayName", "cn", "primaryGroupID"],
            )
            if len(entries) != 1:
                return None
            dn, values = entries[0]["dn"], entries[0]["attributes"]
            # A directory matches loosely, and each loose spelling would have its own lockout.
            if username not in map(plain_username, values[attribute]):
                return None
            with _bound(dn, password) as person:
                if not person.bound:
                    return None
            member = escape_filter_chars(dn)
            membership = (
                f"(|(member={member})(uniqueMember={member})"
                f"(memberUid={escape_filter_chars(username)}))"
            )
            roles = [
                role
                for role, group in settings.MEDSUM_LDAP_ROLE_GROUPS.items()
                if _is_member(reader, group, membership, values.get("primaryGroupID"))
            ]
    except LDAPException as error:
        raise _unavailable(f"{type(error).__name__}: {error}") from None
    return DirectoryPerson((values.get("displayName") or values.get("cn") or [""])[0], roles)


def _is_member(connection: Any, group: str, membership: str, primary_group: Any) -> bool:
    options = {"search_scope": "BASE", "attributes": ["primaryGroupToken"]}
    connection.search(tight_dn(group), "(objectClass=*)", **options)
    if connection.result["result"] == _NO_SUCH_OBJECT:
        logger.error("The directory has no group %s, so nobody gets its role.", group)
        return False
    # Active Directory leaves those whose primary group it is out of a group's members.
    tokens = [entry["attributes"].get("primaryGroupToken") for entry in _found(connection, group)]
    if primary_group and primary_group in tokens:
        return True
    return bool(_search(connection, group, membership, search_scope="BASE"))


def _search(connection: Any, base: str, condition: str, **options: Any) -> list[dict[str, Any]]:
    connection.search(tight_dn(base), condition, **options)
    return _found(connection, base)


def _found(connection: Any, base: str) -> list[dict[str, Any]]:
    if connection.result["result"]:
        raise _unavailable(f"searching {base} gave {connection.result['description']}")
    return [entry for entry in connection.response if entry["type"] == "searchResEntry"]


@contextmanager
def _bound(dn: str, password: str) -> Iterator[Any]:
    import ldap3

    tls = ldap3.Tls(validate=ssl.CERT_REQUIRED, ca_certs_file=settings.MEDSUM_LDAP_CA_CERTS or None)
    url = urlsplit(settings.MEDSUM_LDAP_URL)
    server = ldap3.Server(
        f"{url.scheme}://{url.netloc}",
        tls=tls,
        get_info=ldap3.NONE,
        connect_timeout=_TIMEOUT_SECONDS,
    )
    connection = ldap3.Connection(
        server,
        dn or None,
        password.encode() or None,  # As bytes it is sent as typed, without SASLprep.
        auto_referrals=False,  # A referral would carry the password to another server.
        read_only=True,
        receive_timeout=_TIMEOUT_SECONDS,
    )
    try:
        connection.open()
        if not server.ssl and settings.MEDSUM_LDAP_STARTTLS and not connection.start_tls():
            raise _unavailable("it refused StartTLS")
        if not connection.bind() and connection.result["result"] != _INVALID_CREDENTIALS:
            raise _unavailable(f"binding gave {connection.result['description']}")
        yield connection
    finally:
        if connection.socket:
            connection.socket.close()


def _unavailable(cause: str) -> DirectoryUnavailable:
    logger.error("The directory cannot be used: %s.", cause)
    return DirectoryUnavailable()
