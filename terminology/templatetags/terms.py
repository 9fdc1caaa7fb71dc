from django import template
from django.utils.html import format_html
from django.utils.translation import gettext as _

from language.entries import PROPOSAL_SOURCE, STAFF_SOURCE, STARTER_SOURCE
from terminology.classes import class_label
from terminology.selectors import open_reports, proposals

register = template.Library()


@register.simple_tag
def class_token(slot_class: str) -> str:
    label = class_label(slot_class)
    return format_html('<span class="token" data-class="{}">{}</span>', slot_class, label)


@register.filter
def source_label(source: str) -> str:
    labels = {
        STARTER_SOURCE: _("Starter pack"),
        STAFF_SOURCE: _("Added by staff"),
        PROPOSAL_SOURCE: _("Proposal"),
    }
    return labels.get(source, source)


@register.simple_tag
def waiting_for_review() -> int:
    return proposals().count() + open_reports().count()
