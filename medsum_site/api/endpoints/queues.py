"""The doctors' queues, and an admin's inspection of what they submit."""

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.queues import decisions, inspection, leases
from annotate.queues.models import UNINSPECTED, Decision, ErrorType, Outcome, QueueItem, Verdict
from core.errors import ConflictError
from core.roles import Permission
from medsum_site.api.base import Endpoint, PageQuery, Text, WholeNumber, operation, page_of
from patterns.mining.selectors import samples
from patterns.mining.services import record_view

_DOCTORS = (Permission.TRANSLATE_CLASS_PATTERNS, Permission.REVIEW_LEXICAL_PATTERNS)


class LeaseSerializer(serializers.Serializer):
    queue = serializers.ChoiceField(["class", "lexical"])
    count = WholeNumber(min_value=1, max_value=20, default=1)


class ItemSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    english = serializers.CharField()
    count = serializers.IntegerField(help_text="Its occurrences in the corpus.")
    draft = serializers.CharField()
    engine_draft = serializers.CharField(help_text="What the built-in engine makes of it now.")
    samples = serializers.SerializerMethodField(help_text="Sentences, with identifiers masked.")

    def get_samples(self, item: QueueItem) -> list[str]:
        found = samples(item.key)
        record_view(self.context["request"].user, item, found)
        return [sample.text for sample in found]


class LeasedSerializer(serializers.Serializer):
    items = ItemSerializer(many=True)


class AnswerSerializer(serializers.Serializer):
    outcome = serializers.ChoiceField(
        [
            Outcome.TRANSLATED.value,
            Outcome.RIGHT.value,
            Outcome.IGNORED.value,
            Outcome.SKIPPED.value,
        ]
    )
    chinese = Text(default="")
    error_types = serializers.ListField(
        child=serializers.ChoiceField(ErrorType.values),
        required=False,
        max_length=len(ErrorType),
        help_text="What was wrong with a lexical pattern's draft.",
    )


class DecisionSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    english = serializers.CharField(source="item.english")
    outcome = serializers.ChoiceField(Outcome.values)
    chinese = serializers.CharField()
    user = serializers.CharField(source="user.username")
    verdict = serializers.CharField(help_text="Empty until an admin has inspected it.")


class VerdictSerializer(serializers.Serializer):
    verdict = serializers.ChoiceField(
        [Verdict.APPROVED.value, Verdict.MENDED.value, Verdict.WRONG.value]
    )
    chinese = Text(default="", help_text="The mended translation.")


class Leases(Endpoint):
    @operation("lease_items", *_DOCTORS, body=LeaseSerializer, answers={200: LeasedSerializer})
    def post(self, request: Request) -> Response:
        """Take the next items of a queue. Nobody else gets them until the lease runs out."""
        wanted = self.body(LeaseSerializer)
        is_class = wanted["queue"] == "class"
        items = leases.lease(user=request.user, is_class=is_class, count=wanted["count"])
        return self.show(LeasedSerializer, {"items": items})


class Answer(Endpoint):
    @operation("answer_item", *_DOCTORS, body=AnswerSerializer, answers={200: DecisionSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Translate, ignore or skip an item, or call the engine's own right. Safe to repeat."""
        given = self.body(AnswerSerializer)
        item = get_object_or_404(QueueItem, pk=id)
        answer = decisions.Answer(
            given["outcome"],
            given["chinese"],
            draft=item.draft,
            draft_source=item.draft_source,
            used_draft=given["chinese"] == item.draft,
            errors=sorted(set(given.get("error_types", ()))),
        )
        decision = decisions.decide(item_id=id, answer=answer, user=request.user)
        return self.show(DecisionSerializer, decision)


class Decisions(Endpoint):
    @operation(
        "list_submitted",
        Permission.APPROVE_PATTERNS,
        query=PageQuery,
        answers={200: page_of(DecisionSerializer)},
    )
    def get(self, request: Request) -> Response:
        """The translations that wait for inspection, oldest first."""
        waiting = Decision.objects.filter(UNINSPECTED).select_related("item", "user")
        return self.page(waiting.order_by("pk"), DecisionSerializer)


class Inspect(Endpoint):
    @operation(
        "inspect_translation",
        Permission.APPROVE_PATTERNS,
        body=VerdictSerializer,
        answers={200: DecisionSerializer},
    )
    def post(self, request: Request, id: int) -> Response:
        """Approve a submitted translation, mend it, or mark it wrong."""
        given = self.body(VerdictSerializer)
        decision = get_object_or_404(Decision, pk=id)
        if given["verdict"] == Verdict.MENDED:
            inspection.mend(decision_id=id, chinese=given["chinese"], user=request.user)
        elif given["verdict"] == Verdict.WRONG:
            inspection.mark_wrong(decision_id=id, user=request.user)
        elif not inspection.approve(decision_ids=[id], user=request.user):
            raise ConflictError(_("This translation was inspected or taken back a moment ago."))
        decision.refresh_from_db()
        return self.show(DecisionSerializer, decision)
