"""Reading lists of terms. The format is told from the content, not from the file's name."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from core.files import File, decode, read_path, refuse
from language.i18n import gettext as _
from language.slots import SlotClass
from terminology.readers import fhir, tables, tbx, umls
from terminology.readers.rows import Item, ReadOptions, Rejected, TermRow

__all__ = ["ReadOptions", "read_terms"]

_MAX_LINE_LENGTH = 64 * 1024


def read_terms(files: Sequence[File | Path], options: ReadOptions) -> Iterator[Item]:
    """UMLS files that are given by path are streamed, and may be of any size."""
    heads = [(file, next(filter(str.strip, _lines(file)), "")) for file in files]
    names = [file for file, head in heads if umls.is_names_file(head)]
    types = [file for file, head in heads if umls.is_types_file(head)]
    if bool(names) != bool(types):
        cause = _("UMLS needs both MRCONSO.RRF and MRSTY.RRF. Give the two together.")
        raise refuse([*names, *types][0].name, cause)
    classes: dict[str, SlotClass] = {}
    for file in types:
        classes |= umls.concept_classes(file.name, _lines(file), options)
    for file in files:
        if file in names:
            yield from _some_terms(
                file.name, umls.read_names(file.name, _lines(file), classes, options)
            )
        elif file not in types:
            whole = read_path(file) if isinstance(file, Path) else file
            whole = whole._replace(encoding=options.encoding)
            yield from _some_terms(whole.name, _read(whole, options))


def _lines(file: File | Path) -> Iterator[str]:
    try:
        with file.open("rb") if isinstance(file, Path) else io.BytesIO(file.content) as raw:
            is_packed = raw.read(2) == b"\x1f\x8b"
            raw.seek(0)
            stream = gzip.GzipFile(fileobj=raw) if is_packed else raw
            text = io.TextIOWrapper(stream, "utf-8-sig", "replace")
            while line := text.readline(_MAX_LINE_LENGTH):
                yield line
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise refuse(file.name, _("The gzip file is damaged or cut short.")) from None
    except OSError as error:
        raise refuse(str(file), f"{error.strerror}.") from None


def _read(file: File, options: ReadOptions) -> Iterator[Item]:
    if not file.content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        text = decode(file)
        if re.match(r"\s*<[?!\w]", text):
            return tbx.read_tbx_terms(file, options)
        if re.match(r'\s*(?:\{\s*["}]|\[\s*[\[{"\]])', text):
            return fhir.read_json_terms(file, text, options)
        if re.search(r"(?m)^[ \t]*CodeSystem: *\S", text[:20_000]):
            return fhir.read_shorthand_terms(file, text, options)
    return tables.read_table_terms(file, options)


def _some_terms(name: str, rows: Iterator[Item]) -> Iterator[Item]:
    """A list without one usable row is refused, with the reason of its first."""
    first_rejected, has_term = None, False
    for row in rows:
        if isinstance(row, Rejected):
            first_rejected = first_rejected or row
        elif isinstance(row, TermRow):
            has_term = True
        yield row
    if not has_term:
        cause = _("It holds no term that can be imported.")
        if first_rejected:
            raise refuse(name, f"{_(first_rejected.reason)} {cause}", first_rejected.number)
        raise refuse(name, cause)
