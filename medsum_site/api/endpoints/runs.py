"""Starting, following and cancelling mining runs."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core.roles import Permission
from medsum_site.api.base import Endpoint, PageQuery, WholeNumber, operation, page_of
from patterns.mining import figures, selectors, services
from patterns.mining.models import Clustering, QueueOrder, Run, Step
from patterns.mining.models.run import NO_PARSER


class NewRunSerializer(serializers.Serializer):
    min_count = WholeNumber(min_value=1, max_value=services.MAX_NUMBER, required=False)
    seed = WholeNumber(min_value=0, max_value=services.MAX_NUMBER, required=False)
    parser = serializers.ChoiceField(["stanza", "spacy", NO_PARSER], required=False)
    clustering = serializers.ChoiceField(Clustering.values, required=False)
    queue_order = serializers.ChoiceField(QueueOrder.values, required=False)


class RunSerializer(NewRunSerializer):
    id = serializers.IntegerField()
    status = serializers.ChoiceField(Run.Status.values)
    step = serializers.ChoiceField(Step.values, help_text="The paper's step (a) to (e).")
    error = serializers.CharField()
    counts = serializers.SerializerMethodField(help_text="The funnel, as far as it has come.")
    created_at = serializers.DateTimeField()
    finished_at = serializers.DateTimeField(allow_null=True)

    def get_counts(self, run: Run) -> dict[str, Any]:
        return figures.counts(run)


class MinedQuery(PageQuery):
    kind = serializers.ChoiceField(["class", "lexical", "covered"], default="class")


class MinedPatternSerializer(serializers.Serializer):
    english = serializers.CharField()
    count = serializers.IntegerField()
    summary_count = serializers.IntegerField()
    cluster = serializers.IntegerField(allow_null=True)
    chinese = serializers.CharField(allow_null=True)


class Runs(Endpoint):
    @operation(
        "list_runs", Permission.RUN_MINING, query=PageQuery, answers={200: page_of(RunSerializer)}
    )
    def get(self, request: Request) -> Response:
        """The mining runs, newest first."""
        return self.page(Run.objects.order_by("-pk"), RunSerializer)

    @operation(
        "start_run", Permission.RUN_MINING, body=NewRunSerializer, answers={201: RunSerializer}
    )
    def post(self, request: Request) -> Response:
        """Start mining every stored summary."""
        run = services.start_run(user=request.user, **self.body(NewRunSerializer))
        return self.show(RunSerializer, run, 201)


class OneRun(Endpoint):
    @operation("get_run", Permission.RUN_MINING, answers={200: RunSerializer})
    def get(self, request: Request, id: int) -> Response:
        """A run's status and figures."""
        return self.show(RunSerializer, get_object_or_404(Run, pk=id))


class CancelRun(Endpoint):
    @operation("cancel_run", Permission.RUN_MINING, answers={200: RunSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Stop a run. The queues keep the last finished one."""
        services.cancel_run(run=get_object_or_404(Run, pk=id), user=request.user)
        return self.show(RunSerializer, Run.objects.get(pk=id))


class MinedPatterns(Endpoint):
    @operation(
        "list_mined_patterns",
        Permission.RUN_MINING,
        query=MinedQuery,
        answers={200: page_of(MinedPatternSerializer)},
    )
    def get(self, request: Request, id: int) -> Response:
        """What a run found, in the order of its queue."""
        kind = self.query(MinedQuery)["kind"]
        found = selectors.browse(get_object_or_404(Run, pk=id), kind=kind)
        return self.page(found, MinedPatternSerializer)
