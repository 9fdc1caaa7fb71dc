"""Shared template components."""

from collections.abc import Mapping
from typing import Any

from django import template
from django.utils.html import format_html

from core import charts
from core.models import Job, User
from core.roles import Permission
from language.standing import Standing

register = template.Library()


@register.filter
def can(user: object, permission: str) -> bool:
    return isinstance(user, User) and user.can(Permission(permission))


@register.filter
def job_ahead(job: Job) -> Job | None:
    """The job that a worker is busy with, while this one waits in the same queue."""
    return Job.objects.filter(queue=job.queue, status=Job.Status.RUNNING).order_by("pk").first()


@register.simple_tag
def standing_badge(standing: str) -> str:
    return format_html('<span class="badge {}">{}</span>', standing, Standing(standing).label)


@register.inclusion_tag("core/_line_chart.html")
def line_chart(
    series: Mapping[str, charts.Points], title: str, unit: str = "", x_title: str = ""
) -> dict[str, Any]:
    return {"title": title, "x_title": x_title, **charts.line_layout(series, unit)}


@register.inclusion_tag("core/_bar_chart.html")
def bar_chart(bars: charts.Points, title: str, unit: str = "") -> dict[str, Any]:
    return {"title": title, "bars": charts.bar_layout(bars, unit)}
