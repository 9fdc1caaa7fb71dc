"""Searching, adding and judging terms."""

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core.roles import Permission
from language.slots import SlotClass
from language.standing import Standing
from medsum_site.api.base import Endpoint, PageQuery, Text, operation, page_of
from terminology import services
from terminology.models import Term
from terminology.selectors import search_terms

CLASSES = [slot_class.value for slot_class in SlotClass]
STANDINGS = [standing.value for standing in Standing]


class NewTermSerializer(serializers.Serializer):
    english = Text()
    slot_class = serializers.ChoiceField(CLASSES)
    chinese = Text(help_text="Empty for a drug name that stays as written.")
    note = Text(required=False)


class TermSerializer(NewTermSerializer):
    id = serializers.IntegerField()
    standing = serializers.ChoiceField(STANDINGS)
    source = serializers.CharField()


class TermQuery(PageQuery):
    query = Text(required=False, max_length=200, help_text="Words of either language.")
    slot_class = serializers.ChoiceField(CLASSES, required=False)
    standing = serializers.ChoiceField(STANDINGS, required=False)


class Terms(Endpoint):
    @operation(
        "list_terms", Permission.VIEW_TERMS, query=TermQuery, answers={200: page_of(TermSerializer)}
    )
    def get(self, request: Request) -> Response:
        """The terms, closest match first."""
        filters = self.query(TermQuery)
        del filters["limit"], filters["offset"]
        return self.page(search_terms(**filters), TermSerializer)

    @operation(
        "add_term", Permission.PROPOSE, body=NewTermSerializer, answers={201: TermSerializer}
    )
    def post(self, request: Request) -> Response:
        """Add a term. From staff or an admin it is approved; from others it is a proposal."""
        may_approve = request.user.can(Permission.EDIT_TERMS)
        add = services.save_term if may_approve else services.propose_term
        return self.show(
            TermSerializer, add(**self.body(NewTermSerializer), user=request.user), 201
        )


class ApproveTerm(Endpoint):
    @operation("approve_term", Permission.EDIT_TERMS, answers={200: TermSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Make this the reading that drafts use."""
        term = services.approve_term(term=get_object_or_404(Term, pk=id), user=request.user)
        return self.show(TermSerializer, term)


class RejectTerm(Endpoint):
    @operation("reject_term", Permission.EDIT_TERMS, answers={200: TermSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Stop using this reading."""
        term = services.reject_term(term=get_object_or_404(Term, pk=id), user=request.user)
        return self.show(TermSerializer, term)
