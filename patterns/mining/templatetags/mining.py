from django import template
from django.utils.html import format_html, format_html_join
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from patterns import notation

register = template.Library()


@register.filter
def duration(seconds: float) -> str:
    minutes = round(seconds / 60)
    if seconds < 90:
        return _("%(n)d s") % {"n": max(1, round(seconds))}
    if minutes < 90:
        return _("%(n)d min") % {"n": minutes}
    return _("%(hours)d h %(minutes)d min") % {"hours": minutes // 60, "minutes": minutes % 60}


@register.filter
def tokens(keys: notation.Keys) -> str:
    """A pattern with its slots as coloured tokens, named in the page's language."""
    in_chinese = (get_language() or "").startswith("zh")
    shown = list(keys)
    for position, name in notation.slot_names(keys).items():
        label = notation.chinese_name(name) if in_chinese else name
        shown[position] = format_html(
            '<span class="token" data-class="{}">{}</span>', keys[position], label
        )
    return format_html_join(" ", "{}", zip(shown))
