"""Turning the bytes of users' files into text, within stated limits."""

import codecs
import gzip
import io
import json
import re
import sys
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from core.errors import InputError
from language.i18n import gettext as _

MEGABYTE = 1024 * 1024
MAX_FILE_BYTES = 200 * MEGABYTE
MAX_XML_DEPTH = 100

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Tab, the line and page breaks, and the end-of-file mark of old Windows programs are text.
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b]")
UNSTORABLE = re.compile("[\0\ud800-\udfff]")  # JSON can spell these; a database cannot hold them.
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_CHINESE_RUN = re.compile(r"[^\x00-\x7f]{2}")


class File(NamedTuple):
    name: str
    content: bytes

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()


def refuse(name: str, cause: str, row: int | None = None) -> InputError:
    if row is None:
        return InputError(_("%(file)s: %(cause)s") % {"file": name, "cause": cause})
    place = {"file": name, "row": row, "cause": cause}
    return InputError(_("%(file)s, row %(row)s: %(cause)s") % place)


def _too_large(name: str, limit: int) -> InputError:
    return refuse(
        name, _("It is larger than the limit of %(size)g MB.") % {"size": limit / MEGABYTE}
    )


def read_stream(stream: IO[bytes], name: str, limit: int = MAX_FILE_BYTES) -> File:
    """Read an upload or an open file, unpacking gzip. The limit applies before and after that."""
    content = stream.read(limit + 1)
    if len(content) <= limit and content.startswith(b"\x1f\x8b"):
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limit + 1)
        except (OSError, EOFError, zlib.error):
            raise refuse(name, _("The gzip file is damaged or cut short.")) from None
        name = re.sub(r"(?i)\.gz$", "", name)
    if len(content) > limit:
        raise _too_large(name, limit)
    return File(name, content)


def read_path(path: str | Path, limit: int = MAX_FILE_BYTES) -> File:
    """Read a command's FILE argument, where `-` is standard input."""
    if path == "-":
        return read_stream(sys.stdin.buffer, _("standard input"), limit)
    try:
        with Path(path).open("rb") as stream:
            return read_stream(stream, str(path), limit)
    except OSError as error:
        raise refuse(str(path), f"{error.strerror}.") from None


def decode(file: File) -> str:
    """The text of a UTF-8, UTF-16, Big5 or Windows-1252 file, with `\\n` line ends."""
    text = _decode(file.content)
    if text is None or _CONTROL.search(text):
        cause = _("It is not text in UTF-8, UTF-16 or Big5. Save it as UTF-8 and try again.")
        raise refuse(file.name, cause)
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a")
    if not text or text.isspace():
        raise refuse(file.name, _("It is empty."))
    return text


def _try(content: bytes, encoding: str) -> str | None:
    try:
        return content.decode(encoding)
    except UnicodeDecodeError:
        return None


def _decode(content: bytes) -> str | None:
    # Statistical detection is unreliable on English with a few Chinese words, and a wrong guess
    # would turn µg into a Chinese character. So only encodings used in Taiwan are tried, strictly.
    for mark, encoding in _BYTE_ORDER_MARKS:
        if content.startswith(mark):
            return _try(content, encoding)
    head = content[:4096]
    if 0 in head:
        even, odd = head[::2].count(0), head[1::2].count(0)
        if max(even, odd) < len(head) / 16 or min(even, odd) > max(even, odd) / 4:
            return None
        return _try(content, "utf-16-be" if even > odd else "utf-16-le")
    if (text := _try(content, "utf-8")) is not None:
        return text
    damaged = content.decode("utf-8", "replace")
    if len(_NOT_ASCII.findall(damaged)) > 3 * damaged.count("\ufffd"):
        return None  # UTF-8 with a few broken bytes.
    western = _try(content, "cp1252")
    # Big5 has two high bytes side by side in most characters; Western text almost never has.
    if western is not None and not _CHINESE_RUN.search(western) and _is_western(western):
        return western
    chinese = _try(content, "cp950") or _try(content, "big5hkscs")
    if chinese is None:
        return western if western is not None and _is_western(western) else None
    return None if _is_mainland(content, chinese) else chinese


def _is_western(text: str) -> bool:
    usual = re.compile(r"[\xa0°µ±×÷·²³½¼¾®©™‘’“”–—…•àáâäçèéêëíîïñóôöúüÉÖÜß]")
    return all(usual.match(character) for character in set(_NOT_ASCII.findall(text)))


def _is_mainland(content: bytes, as_big5: str) -> bool:
    """GB2312 also decodes as Big5, to nonsense, but never uses Big5's low second bytes."""
    return len(_NOT_ASCII.findall(as_big5)) >= 12 and _try(content, "gb2312") is not None


def json_lines(file: File) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object of a JSON Lines file with its line number. Keys are lower-cased."""
    for number, line in enumerate(decode(file).split("\n"), start=1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            raise refuse(file.name, _("Each line must be one JSON object."), number)
        if any(isinstance(value, str) and UNSTORABLE.search(value) for value in row.values()):
            raise refuse(file.name, _("It holds binary data, not text."), number)
        yield number, {key.strip().lower(): value for key, value in row.items()}


def open_zip(file: File, limit: int = MAX_FILE_BYTES) -> zipfile.ZipFile:
    """Open a zip, xlsx or docx whose members, unpacked, stay within the limit."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(file.content))
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise refuse(file.name, _("The file is damaged or cut short.")) from None
    # zipfile never reads a member past its declared size.
    if sum(member.file_size for member in archive.infolist()) > limit:
        raise _too_large(file.name, limit)
    return archive


def parse_xml(file: File) -> Element:
    """Parse XML in any encoding that `decode` reads. Entities and deep nesting are refused."""
    text = re.sub(r"^\s*<\?xml[^>]*\?>", "", decode(file))
    depth = 0
    try:
        for event, element in iterparse(io.StringIO(text), ("start", "end")):
            depth += 1 if event == "start" else -1
            if depth > MAX_XML_DEPTH:
                cause = _("Its XML is nested deeper than the limit of %(depth)d levels.")
                raise refuse(file.name, cause % {"depth": MAX_XML_DEPTH})
            root = element
    except DefusedXmlException:
        raise refuse(file.name, _("XML that declares entities is not accepted.")) from None
    except ParseError as error:
        raise refuse(file.name, _("The XML is not well formed."), error.position[0]) from None
    return root
