"""The reports on pattern work and on draft quality, as tables."""

from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.queues.reports import REPORTS
from core.roles import Permission
from medsum_site.api.base import Endpoint, operation
from translation.learning.reports import weekly_quality


class ReportSerializer(serializers.Serializer):
    title = serializers.CharField()
    note = serializers.CharField()
    header = serializers.ListField(child=serializers.CharField())
    rows = serializers.ListField(
        child=serializers.ListField(child=serializers.JSONField(allow_null=True))
    )


class QualityQuery(serializers.Serializer):
    weeks = serializers.IntegerField(min_value=1, max_value=520, default=26)


class WeekSerializer(serializers.Serializer):
    """Rates are in percent."""

    week = serializers.DateField()
    engine = serializers.CharField()
    sentences = serializers.IntegerField(source="totals.sentences")
    edit_rate = serializers.FloatField(source="totals.edit_rate")
    left_unchanged = serializers.FloatField(source="totals.left_unchanged")
    seconds_per_sentence = serializers.FloatField(source="totals.seconds")
    flag_rate = serializers.FloatField(source="totals.flag_rate")
    coverage = serializers.FloatField(source="totals.coverage")


class QualitySerializer(serializers.Serializer):
    weeks = WeekSerializer(many=True)


class PatternReport(Endpoint):
    @operation(
        "get_report",
        Permission.VIEW_REPORTS,
        parameters=[OpenApiParameter("name", enum=list(REPORTS), location="path")],
        answers={200: ReportSerializer},
    )
    def get(self, request: Request, name: str) -> Response:
        """One of the reports on the doctors' pattern work."""
        if name not in REPORTS:
            raise NotFound(_("There is nothing at this address."))
        return self.show(ReportSerializer, REPORTS[name]())


class Quality(Endpoint):
    @operation(
        "get_quality", Permission.VIEW_REPORTS, query=QualityQuery, answers={200: QualitySerializer}
    )
    def get(self, request: Request) -> Response:
        """How much clinicians had to edit, by week and engine."""
        return self.show(QualitySerializer, {"weeks": weekly_quality(**self.query(QualityQuery))})
