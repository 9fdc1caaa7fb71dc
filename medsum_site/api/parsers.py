"""Request bodies, read within their limits."""

import json
from typing import IO, Any

from django.utils.translation import gettext as _
from rest_framework.exceptions import APIException, ParseError
from rest_framework.parsers import BaseParser

from core.files import MEGABYTE, File

MAX_JSON_BYTES = 2 * MEGABYTE
MAX_DOCUMENT_BYTES = 20 * MEGABYTE


class TooLargeError(APIException):
    status_code = 413


def _read(stream: IO[bytes], limit: int) -> bytes:
    content = stream.read(limit + 1)
    if len(content) > limit:
        message = _("It is larger than the limit of %(size)g MB.")
        raise TooLargeError(message % {"size": limit / MEGABYTE})
    return content


class JsonParser(BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO[bytes], media_type: Any = None, parser_context: Any = None) -> Any:
        try:
            return json.loads(_read(stream, MAX_JSON_BYTES))
        except (ValueError, RecursionError):
            raise ParseError(_("The body is not JSON, or is nested too deeply.")) from None


def document_parser(content_type: str, name: str) -> type[BaseParser]:
    """A parser that hands the body on as a file, for the readers that uploads use."""

    class DocumentParser(BaseParser):
        media_type = content_type

        def parse(
            self, stream: IO[bytes], media_type: Any = None, parser_context: Any = None
        ) -> Any:
            return File(name, _read(stream, MAX_DOCUMENT_BYTES))

    return DocumentParser
