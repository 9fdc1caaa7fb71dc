"""What the endpoints share: strict fields, paging, and how each declares itself."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiResponse, extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.pagination import LimitOffsetPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.errors import InputError
from core.files import UNSTORABLE
from core.permissions import public, requires
from core.roles import Permission
from medsum_site.api.errors import MEANINGS, ErrorSerializer

Handler = TypeVar("Handler", bound=Callable[..., Any])
Shape = type[serializers.Serializer]

_ALWAYS_POSSIBLE = (400, 401, 403, 404, 409, 422, 429)
_WHEN_POSTING = (413, 415)


class Text(serializers.CharField):
    """A JSON string and nothing else. Services judge its content."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_blank=True, trim_whitespace=False, **options)

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        if UNSTORABLE.search(data):
            raise InputError(_("“%(field)s” holds binary data.") % {"field": self.field_name})
        return data


class WholeNumber(serializers.IntegerField):
    def to_internal_value(self, data: Any) -> int:
        if isinstance(data, str):
            self.fail("invalid")
        return super().to_internal_value(data)


class PageQuery(serializers.Serializer):
    limit = serializers.IntegerField(min_value=1, max_value=200, default=50)
    offset = serializers.IntegerField(min_value=0, max_value=100_000_000, default=0)


def page_of(item: Shape) -> serializers.Serializer:
    return inline_serializer(
        f"{item.__name__.removesuffix('Serializer')}Page",
        {
            "count": serializers.IntegerField(),
            "next": serializers.CharField(allow_null=True),
            "previous": serializers.CharField(allow_null=True),
            "results": item(many=True),
        },
    )


def operation(
    name: str,
    *any_of: Permission,
    answers: dict[Any, Any],
    body: Any = None,
    query: Any = None,
    parameters: Any = (),
) -> Callable[[Handler], Handler]:
    """Declare a handler's permissions and its part of the schema."""

    def declare(handler: Handler) -> Handler:
        faults = _ALWAYS_POSSIBLE + (_WHEN_POSTING if handler.__name__ == "post" else ())
        errors = {code: OpenApiResponse(ErrorSerializer, MEANINGS[code][1]) for code in faults}
        describe = extend_schema(
            operation_id=name,
            request=body,
            parameters=[*([query] if query else []), *parameters],
            responses=answers | errors,
        )
        return requires(*any_of)(describe(handler))

    return declare


def checked(shape: Shape, data: Any) -> dict[str, Any]:
    serializer = shape(data=data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


class Endpoint(APIView):
    http_method_names = ["get", "post"]

    @classmethod
    def as_view(cls, **options: Any) -> Any:
        """It is guarded by its token and `HasPermission`, not by a browser's sign-in."""
        return public(super().as_view(**options))

    def body(self, shape: Shape) -> dict[str, Any]:
        return checked(shape, self.request.data)

    def query(self, shape: Shape) -> dict[str, Any]:
        given = self.request.query_params
        repeated = {name: values for name, values in given.lists() if len(values) > 1}
        return checked(shape, given.dict() | repeated)

    def page(self, rows: QuerySet, shape: Shape) -> Response:
        paginator = LimitOffsetPagination()
        paginator.default_limit = self.query(PageQuery)["limit"]
        shown = paginator.paginate_queryset(rows, self.request)
        return paginator.get_paginated_response(self.show(shape, shown, many=True).data)

    def show(self, shape: Shape, value: Any, status: int = 200, many: bool = False) -> Response:
        return Response(shape(value, many=many, context={"request": self.request}).data, status)


class Nowhere(Endpoint):
    """Any other address under the API, so that its 404 has the API's shape too."""

    schema = None

    @requires(Permission.USE_SITE)
    def get(self, request: Request, rest: str) -> Response:
        raise NotFound(_("There is nothing at this address."))

    post = get
