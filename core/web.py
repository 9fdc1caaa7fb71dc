"""Small things that many views need."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from core.errors import InputError
from core.files import MAX_FILE_BYTES, File, read_stream
from core.tables import CONTENT_TYPES, TableFormat, write_table


def uploaded(request: HttpRequest, field: str = "file", limit: int = MAX_FILE_BYTES) -> File:
    upload = request.FILES.get(field)
    if upload is None:
        raise InputError(_("Choose a file first."))
    encoding = request.POST.get("encoding", "")
    return read_stream(upload, upload.name or field, limit, encoding)  # type: ignore[arg-type]


def download(content: bytes, filename: str, content_type: str) -> HttpResponse:
    disposition = content_disposition_header(True, filename)
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})


def table_download(
    name: str,
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    table_format: TableFormat = "csv",
) -> HttpResponse:
    content = write_table(header, rows, table_format)
    return download(content, f"{name}.{table_format}", CONTENT_TYPES[table_format])


def page_of(request: HttpRequest, items: Any, size: int = 50) -> Page:
    """The page that `?page=` names, for `core/_pagination.html`."""
    return Paginator(items, size).get_page(request.GET.get("page"))
