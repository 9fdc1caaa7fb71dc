"""The one shape of every error: `{"error": {"code", "message", "fields"}}`."""

import logging
from typing import Any

from django.core.exceptions import SuspiciousOperation
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response

from core.errors import ConflictError, UserError

logger = logging.getLogger(__name__)

MEANINGS = {
    400: ("invalid", "The request does not fit the schema."),
    401: ("unauthenticated", "The token is missing, unknown or revoked."),
    403: ("forbidden", "The account's roles do not allow this."),
    404: ("not_found", "There is no such thing."),
    405: ("method_not_allowed", "This address does not take that method."),
    406: ("not_acceptable", "Answers are JSON."),
    409: ("conflict", "It is in the wrong state, or somebody else changed it."),
    413: ("too_large", "The body is past its limit."),
    415: ("unsupported_media_type", "This address does not take that content type."),
    422: ("unusable", "The request is well formed, but its content cannot be used."),
    429: ("rate_limited", "Too many requests: wait for the seconds in Retry-After."),
    500: ("server_error", "The server failed. The request may be sent again."),
}


class FaultSerializer(serializers.Serializer):
    code = serializers.ChoiceField([code for code, _meaning in MEANINGS.values()])
    message = serializers.CharField()
    fields = serializers.DictField(child=serializers.CharField(), help_text="Faults by field.")


class ErrorSerializer(serializers.Serializer):
    error = FaultSerializer()


def _body(status: int, message: str, fields: dict[str, str] | None = None) -> dict[str, Any]:
    return {"error": {"code": MEANINGS[status][0], "message": message, "fields": fields or {}}}


def _flat(detail: Any) -> str:
    if isinstance(detail, dict | list):
        return " ".join(map(_flat, detail.values() if isinstance(detail, dict) else detail))
    return str(detail)


def answer_error(error: Exception, context: dict[str, Any]) -> Response:
    from rest_framework.views import exception_handler  # It reads the setting that names us.

    if isinstance(error, UserError):
        status = 409 if isinstance(error, ConflictError) else 422
        return Response(_body(status, str(error)), status)
    if isinstance(error, SuspiciousOperation):
        return Response(_body(400, _("The request cannot be read.")), 400)
    response = exception_handler(error, context)
    if response is None:
        logger.error("The API failed.", exc_info=error)
        return Response(_body(500, MEANINGS[500][1]), 500)
    if isinstance(error, ValidationError) and isinstance(error.detail, dict):
        fields = {name: _flat(detail) for name, detail in error.detail.items()}
        message = " ".join(f"{name}: {fault}" for name, fault in fields.items())
        response.data = _body(400, message, fields)
    else:
        response.data = _body(response.status_code, _flat(response.data))
    return response
