"""Patterns in pages, their classes as coloured tokens."""

from typing import Any

from django import template
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from annotate.queues import models
from annotate.queues.examples import example
from language.lexicon import Lexicon
from patterns import notation
from patterns.models import KeyedPattern

register = template.Library()


def _token(slot_class: str, name: str) -> SafeString:
    return format_html(
        '<span class="token" data-class="{}" title="{}" lang="zh-Hant-TW">{}</span>',
        slot_class,
        name,
        notation.chinese_name(name),
    )


@register.simple_tag
def english(pattern: KeyedPattern, unlike: KeyedPattern | None = None) -> SafeString:
    """With `unlike`, what differs from that sibling is marked."""
    keys = pattern.keys
    other = unlike.keys if unlike and len(unlike.keys) == len(keys) else keys
    names = notation.slot_names(keys)
    pieces = []
    for position, (gap, key) in enumerate(zip(notation.gaps(keys), keys, strict=True)):
        piece = _token(key, names[position]) if position in names else escape(key)
        pieces.append(
            (gap, piece if other[position] == key else format_html("<mark>{}</mark>", piece))
        )
    return format_html('<span lang="en">{}</span>', format_html_join("", "{}{}", pieces))


@register.simple_tag
def chinese(pattern: KeyedPattern, translation: str) -> SafeString:
    keys = pattern.keys
    names = notation.slot_names(keys)
    pieces = (
        (_token(keys[part], names[part]) if isinstance(part, int) else part,)
        for part in notation.parse_chinese(keys, translation)
    )
    return format_html(
        '<span class="chinese" lang="zh-Hant-TW">{}</span>', format_html_join("", "{}", pieces)
    )


@register.inclusion_tag("queues/_editor.html")
def token_editor(pattern: KeyedPattern, value: str = "") -> dict[str, Any]:
    keys = pattern.keys
    names = notation.slot_names(keys)
    shortcuts = {position: str(number) for number, position in enumerate(names, 1) if number < 10}
    units = [
        {
            "key": unit.key,
            "gap": gap,
            "position": str(position),
            "slot": unit.slot,
            "name": names.get(position),
            "label": unit.slot and notation.chinese_name(names[position]),
            "shortcut": shortcuts.get(position),
        }
        for position, (gap, unit) in enumerate(
            zip(notation.gaps(keys), example(keys, Lexicon()).units, strict=True)
        )
    ]
    return {"units": units, "value": value, "has_slots": bool(names)}


@register.filter
def class_name(slot_class: str) -> str:
    return notation.CHINESE_NAMES[slot_class]


@register.filter
def source_name(draft_source: str) -> str:
    known = {
        models.GOOGLE: "Google",
        models.PROPOSAL: _("Proposal"),
        models.UNREVIEWED: _("Unreviewed pattern"),
    }
    return known.get(draft_source) or _("Engine: %(name)s") % {"name": draft_source}
