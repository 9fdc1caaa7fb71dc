"""Turning the bytes of users' files into text, within stated limits."""

import gzip
import io
import json
import re
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple
from xml.etree.ElementTree import Element, ParseError

from charset_normalizer import from_bytes
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from core.errors import InputError
from core.text import clean_text, without_unseen
from language.i18n import gettext as _

MEGABYTE = 1024 * 1024
MAX_FILE_BYTES = 200 * MEGABYTE
MAX_XML_DEPTH = 100

# What an uploader may name, by Python's name and by the one that people know.
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp950": "Big5",
    "gb18030": "GB18030 (GBK)",
    "cp1252": "Windows-1252",
}
ENCODING_HELP = "utf-8, utf-16, big5, gb18030 or windows-1252, if the text is read wrongly without"
_CANDIDATES = ["cp950", "cp1252", "gb18030", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
# Tab, the line and page breaks, and the end-of-file mark of old Windows programs are text.
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b]")
UNSTORABLE = re.compile("[\0\ud800-\udfff]")  # JSON can spell these; a database cannot hold them.
_NOT_PLAIN = re.compile(r"[^\t-\r\x1a -~]+")
_SIGNS = re.compile(
    r"[\xa0°µ±×÷·²³½¼¾®©™àáâäçèéêëíîïñóôöúüÉÖÜßΑ-ω\u2010-\u27bf\u3000-\u303f\ufe30-\uff65]"
)


class File(NamedTuple):
    name: str
    content: bytes
    encoding: str = ""  # As the uploader named it, if they did.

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


def read_stream(
    stream: IO[bytes], name: str, limit: int = MAX_FILE_BYTES, encoding: str = ""
) -> File:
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
    return File(name, content, encoding_named(encoding))


def encoding_named(name: str) -> str:
    """The key in `ENCODINGS` for any usual spelling of it. No name gives none."""
    folded = re.sub(r"[\W_]", "", name).lower()
    for key, label in ENCODINGS.items():
        if folded in (key.replace("-", ""), *label.lower().replace("-", "").strip(")").split(" (")):
            return key
    if folded:
        message = _("The encoding must be one of %(names)s.")
        raise InputError(message % {"names": ", ".join(ENCODINGS.values())})
    return ""


def read_path(path: str | Path, limit: int = MAX_FILE_BYTES, encoding: str = "") -> File:
    """Read a command's FILE argument, where `-` is standard input."""
    if path == "-":
        return read_stream(sys.stdin.buffer, _("standard input"), limit, encoding)
    try:
        with Path(path).open("rb") as stream:
            return read_stream(stream, str(path), limit, encoding)
    except OSError as error:
        raise refuse(str(path), f"{error.strerror}.") from None


def decode(file: File) -> str:
    """The file's text, with `\\n` line ends."""
    text = _as_named(file) if file.encoding else _as_detected(file.content)
    if text is None or _CONTROL.search(text):
        cause = _("It is not text in a known encoding. Name its encoding, or save it as UTF-8.")
        raise refuse(file.name, cause)
    text = without_unseen(text).replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    if not text or text.isspace():
        raise refuse(file.name, _("It is empty."))
    return text


def _as_named(file: File) -> str:
    try:
        return file.content.decode(file.encoding)
    except UnicodeDecodeError:
        cause = _("It is not text in %(encoding)s.") % {"encoding": ENCODINGS[file.encoding]}
        raise refuse(file.name, cause) from None


def _as_detected(content: bytes) -> str | None:
    if 0 not in content[:4096]:
        with suppress(UnicodeDecodeError):  # Nothing else is valid UTF-8 by chance.
            return content.decode("utf-8")
    # The library's own ranking is tuned for prose. On a chart it takes 25 µg for 25 痢, and a table
    # drawn with lines for noise. So it lists the readings, and the one with fewest strays wins.
    matches = from_bytes(
        content, cp_isolation=_CANDIDATES, threshold=100, preemptive_behaviour=False
    )
    readings = [(_strays(str(match), is_sure=match.bom), match) for match in matches]
    if not readings:
        return None
    (rare, _lone), best = min(
        readings, key=lambda each: (each[0], _CANDIDATES.index(each[1].encoding))
    )
    return str(best) if rare < 0.3 else None


def _strays(text: str, *, is_sure: bool) -> tuple[float, int]:
    """The share of its other characters that charts seldom hold, and its odd lone ones."""
    runs = [run[0][:50] for run in islice(_NOT_PLAIN.finditer(text), 200)]
    characters = "".join(runs)
    if is_sure:
        return float(bool(_CONTROL.search(characters))), -1
    rare = sum(not (_SIGNS.match(each) or _is_everyday_chinese(each)) for each in characters)
    lone = sum(len(run) == 1 and (_is_everyday_chinese(run) or "─" <= run <= "╿") for run in runs)
    return rare / (len(characters) + 1), lone


def _is_everyday_chinese(character: str) -> bool:
    """Big5 and GB2312 both put their frequent characters in a block of their own."""
    return (
        b"\xa4\x40" <= character.encode("cp950", "ignore") <= b"\xc6\x7e"
        or b"\xb0\xa1" <= character.encode("gb2312", "ignore") <= b"\xd7\xf9"
    )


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
        yield (
            number,
            {
                key.strip().lower(): clean_text(value) if isinstance(value, str) else value
                for key, value in row.items()
            },
        )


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
