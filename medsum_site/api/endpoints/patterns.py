"""Searching, proposing and judging bilingual patterns."""

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.queues.selectors import library
from core.roles import Permission
from medsum_site.api.base import Endpoint, PageQuery, Text, operation, page_of
from medsum_site.api.endpoints.terms import STANDINGS
from patterns import services
from patterns.models import BilingualPattern, Origin


class ProposalSerializer(serializers.Serializer):
    english = Text(help_text="For example: SURGERY was performed on DATE")
    chinese = Text(help_text="For example: 在DATE施行SURGERY")


class PatternSerializer(ProposalSerializer):
    id = serializers.IntegerField()
    is_class = serializers.BooleanField()
    standing = serializers.ChoiceField(STANDINGS)
    origin = serializers.ChoiceField(Origin.values)


class PatternQuery(PageQuery):
    query = Text(default="", max_length=200, help_text="Words of either language.")
    standing = serializers.ChoiceField(STANDINGS, required=False)


class ApprovalSerializer(serializers.Serializer):
    chinese = Text(help_text="The translation that you approve, as it stands or mended.")


class Patterns(Endpoint):
    @operation(
        "list_patterns",
        Permission.VIEW_PATTERNS,
        query=PatternQuery,
        answers={200: page_of(PatternSerializer)},
    )
    def get(self, request: Request) -> Response:
        """The translated patterns, latest change first."""
        query = self.query(PatternQuery)
        found = library(text=query["query"], standing=query.get("standing", ""))
        return self.page(found, PatternSerializer)

    @operation(
        "propose_pattern",
        Permission.PROPOSE,
        body=ProposalSerializer,
        answers={202: ProposalSerializer},
    )
    def post(self, request: Request) -> Response:
        """Put a pattern in the doctors' queues. Drafts do not change until it is approved."""
        proposal = services.propose_pattern(**self.body(ProposalSerializer), user=request.user)
        return self.show(ProposalSerializer, proposal, 202)


class ApprovePattern(Endpoint):
    @operation(
        "approve_pattern",
        Permission.APPROVE_PATTERNS,
        body=ApprovalSerializer,
        answers={200: PatternSerializer},
    )
    def post(self, request: Request, id: int) -> Response:
        """Force this pattern, from the next draft on."""
        approval = self.body(ApprovalSerializer)
        pattern = get_object_or_404(BilingualPattern, pk=id)
        services.approve_pattern(pattern=pattern, user=request.user, **approval)
        return self.show(PatternSerializer, BilingualPattern.objects.get(key=pattern.key))


class WithdrawPattern(Endpoint):
    @operation("withdraw_pattern", Permission.APPROVE_PATTERNS, answers={200: PatternSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Stop using this pattern, from the next draft on."""
        pattern = get_object_or_404(BilingualPattern, pk=id)
        services.withdraw_pattern(pattern=pattern, user=request.user)
        return self.show(PatternSerializer, BilingualPattern.objects.get(key=pattern.key))
