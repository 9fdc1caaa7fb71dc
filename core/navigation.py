"""The side bar. Each app adds its pages in its `urls.py`; a user sees those they may open."""

from collections.abc import Callable
from enum import IntEnum
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

from django.conf import settings
from django.http import HttpRequest
from django.urls import get_resolver, resolve, reverse
from django.utils.functional import Promise, SimpleLazyObject
from django.utils.translation import gettext_lazy as _

from core.models import User
from core.permissions import may_open


class Group(IntEnum):
    WORK = 1
    KNOWLEDGE = 2
    INSIGHT = 3
    ADMINISTRATION = 4


_GROUP_LABELS = {
    Group.WORK: _("Work"),
    Group.KNOWLEDGE: _("Knowledge"),
    Group.INSIGHT: _("Reports"),
    Group.ADMINISTRATION: _("Administration"),
}


class Entry(NamedTuple):
    group: Group
    order: int
    url_name: str
    label: str | Promise


_entries: dict[str, Entry] = {}


def add(group: Group, order: int, url_name: str, label: str | Promise) -> None:
    _entries[url_name] = Entry(group, order, url_name, label)


@cache
def _target(url_name: str) -> tuple[str, Callable[..., Any]]:
    url = reverse(url_name)
    return url, resolve(url).func


def links_for(user: User) -> list[tuple[Entry, str]]:
    _loaded = get_resolver().url_patterns  # Importing the URL modules adds the entries.
    targets = [(entry, *_target(entry.url_name)) for entry in sorted(_entries.values())]
    return [(entry, url) for entry, url, view in targets if may_open(user, view)]


def _menu(request: HttpRequest) -> list[dict[str, Any]]:
    user = getattr(request, "user", None)
    if not isinstance(user, User):
        return []
    links = links_for(user)
    current = max((url for _e, url in links if request.path.startswith(url)), key=len, default="")
    return [
        {
            "label": _GROUP_LABELS[group],
            "links": [
                {"label": entry.label, "url": url, "current": url == current}
                for entry, url in members
            ],
        }
        for group, members in groupby(links, key=lambda link: link[0].group)
    ]


def context(request: HttpRequest) -> dict[str, Any]:
    return {"menu": SimpleLazyObject(lambda: _menu(request)), "hospital": settings.MEDSUM_HOSPITAL}
