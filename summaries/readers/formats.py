"""Choosing a reader, and opening folders and archives."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from core.errors import InputError
from core.files import (
    MAX_FILE_BYTES,
    MEGABYTE,
    File,
    open_zip,
    parse_xml,
    read_path,
    read_stream,
    refuse,
)
from core.left_out import LeftOut
from language.i18n import gettext as _
from summaries.documents import Document, prepare
from summaries.readers import cda, fhir, records, word
from summaries.readers.attachments import file_text, is_pdf, is_rtf, is_web_archive
from summaries.readers.html import is_html
from summaries.readers.narrative import local_name

MAX_ZIP_MEMBERS = 100_000
MAX_ZIP_DEPTH = 2
MAX_UNPACKED_BYTES = 5 * MAX_FILE_BYTES
MAX_MARKUP_BYTES = 20 * MEGABYTE

OnFault = Callable[[InputError], None]
# A reader yields the fault of one row rather than raising it, so that it can go on to the next.
Reading = Iterator[Document | InputError]

_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_CLUTTER = re.compile(r"(?:^|/)(?:\.[^/.]|~\$|__MACOSX/|(?:thumbs\.db|desktop\.ini)$)", re.I)
_PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"GIF8")
_XML_START = re.compile(r"<(?:\?xml|!|[A-Za-z][\w:.-]*\s[^>]*xmlns|ClinicalDocument)")
_JSON_START = re.compile(r'(?:\[\s*)?\{\s*"')


def stop(fault: InputError) -> None:
    raise fault


def read_documents(file: File, on_fault: OnFault = stop) -> Iterator[Document]:
    """The file's summaries, checked. What cannot be read goes to `on_fault`."""
    for reading in _Unpacker().read(file):
        try:
            if isinstance(reading, InputError):
                raise reading
            document = prepare(reading)
        except InputError as fault:
            on_fault(fault)
        else:
            yield document


def read_paths(
    paths: Iterable[str], on_fault: OnFault = stop, encoding: str = ""
) -> Iterator[Document]:
    """The summaries of files, and of every file under a folder."""
    for path in paths:
        for name in _files_under(Path(path)) if Path(path).is_dir() else [path]:
            try:
                file = read_path(name, encoding=encoding)
            except InputError as fault:
                on_fault(fault)
            else:
                yield from read_documents(file, on_fault)


def _files_under(folder: Path) -> list[str]:
    return sorted(
        str(path)
        for path in folder.rglob("*")
        if path.is_file() and not _CLUTTER.search(path.relative_to(folder).as_posix())
    )


class _Unpacker:
    """Holds the allowance that an archive shares with the archives inside it."""

    def __init__(self) -> None:
        self.bytes_left = MAX_UNPACKED_BYTES
        self.members_left = MAX_ZIP_MEMBERS

    def read(self, file: File, depth: int = 0) -> Reading:
        is_empty = True
        try:
            is_zip = file.content.startswith((b"PK\x03\x04", b"PK\x05\x06"))
            for reading in self._zip(file, depth) if is_zip else _read_text_format(file):
                is_empty = False
                yield reading
        except InputError as fault:
            yield fault
        else:
            if is_empty:
                yield refuse(file.name, _("It holds no summary."))

    def _zip(self, file: File, depth: int) -> Reading:
        archive = open_zip(file, MAX_UNPACKED_BYTES)
        names = archive.namelist()
        self.members_left -= len(names)
        self.bytes_left -= sum(member.file_size for member in archive.infolist())
        if self._is_spent:
            raise _too_much(file)
        if word.BODY in names:
            left_out: list[LeftOut] = []
            text = _word_text(archive, file, left_out, depth)
            yield Document(text, source=file.name, original=file.content, left_out=tuple(left_out))
        elif "xl/workbook.xml" in names:
            yield from records.read_rows(file)
        elif depth == MAX_ZIP_DEPTH:
            cause = _("Its zip files are nested deeper than the limit of %(depth)d levels.")
            raise refuse(file.name, cause % {"depth": MAX_ZIP_DEPTH})
        else:
            yield from self._members(archive, file, depth)

    def _members(self, archive: zipfile.ZipFile, file: File, depth: int) -> Reading:
        for member in archive.infolist():
            if member.is_dir() or _CLUTTER.search(member.filename):
                continue
            try:
                inner = _member(archive, member, file)
            except InputError as fault:
                yield fault
                continue
            self.bytes_left -= len(inner.content) - member.file_size  # More, if it was gzipped.
            if self._is_spent:
                raise _too_much(file)
            yield from self.read(inner, depth + 1)

    @property
    def _is_spent(self) -> bool:
        return self.bytes_left < 0 or self.members_left < 0


def _word_text(archive: zipfile.ZipFile, file: File, left_out: list[LeftOut], depth: int) -> str:
    names = set(archive.namelist())
    room = MAX_MARKUP_BYTES * 3

    def part(name: str) -> File | None:
        nonlocal room
        if name not in names:
            return None
        member = _member(archive, archive.getinfo(name), file._replace(encoding=""))
        if (room := room - len(member.content)) < 0:  # One part may be cited many times.
            raise _too_much(file)
        return _within_limit(member)

    def embedded(chunk: File, left_out: list[LeftOut]) -> str:
        if not chunk.content.startswith(b"PK\x03\x04"):
            return file_text(chunk, left_out)
        if depth < MAX_ZIP_DEPTH and word.BODY in (inner := open_zip(chunk)).namelist():
            return _word_text(inner, chunk, left_out, MAX_ZIP_DEPTH)
        left_out.append(LeftOut("object", chunk.name.rpartition("/")[2]))
        return ""

    return word.word_text(part, embedded, left_out)


def _too_much(file: File) -> InputError:
    cause = _("It unpacks to more than the limit of %(files)s files or %(size)s MB.")
    limits = {"files": f"{MAX_ZIP_MEMBERS:,}", "size": f"{MAX_UNPACKED_BYTES // MEGABYTE:,}"}
    return refuse(file.name, cause % limits)


def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, file: File) -> File:
    name = f"{file.name}/{_member_name(member)}"
    if member.flag_bits & 0x1:
        raise refuse(name, _("It is protected by a password."))
    try:
        with archive.open(member) as stream:
            return read_stream(stream, name, encoding=file.encoding)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, NotImplementedError):
        raise refuse(name, _("The file is damaged or cut short.")) from None


def _member_name(member: zipfile.ZipInfo) -> str:
    """Windows in Taiwan writes names in Big5 without saying so."""
    if member.flag_bits & 0x800 or member.filename.isascii():
        return member.filename
    written = member.orig_filename.encode("cp437")
    try:
        return written.decode("utf-8")
    except UnicodeDecodeError:
        return written.decode("cp950", "replace")


def _read_text_format(file: File) -> Reading:
    if file.content.startswith(b"\xd0\xcf\x11\xe0"):
        cause = _("It is an old or password-protected Office file. Save it as docx, xlsx or PDF.")
        raise refuse(file.name, cause)
    if file.content.startswith(_PICTURES):
        raise refuse(file.name, _("It is a picture, with no text to read."))
    # Only ASCII marks matter here, and this finds them in UTF-16 too.
    start = file.content[:3000].decode("ascii", "ignore").replace("\0", "").lstrip()
    is_page = (
        start.startswith("<")
        and is_html(start)
        and not re.search("ClinicalDocument|<Bundle|ContentPackage", start)
    )
    if is_page or any(test(file.content) for test in (is_pdf, is_rtf, is_web_archive)):
        yield _one_document(_within_limit(file))
    elif file.suffix == ".xml" or _XML_START.match(start):
        yield from _read_xml(file)
    elif file.suffix in _JSON_SUFFIXES or _JSON_START.match(start):
        yield from records.read_json(file)
    elif file.suffix in _TABLE_SUFFIXES or records.starts_with_header(file):
        yield from records.read_rows(file)
    elif is_html(start) or file.suffix in (".html", ".htm"):
        yield _one_document(_within_limit(file))
    else:
        yield replace(_one_document(file), original=b"")


def _one_document(file: File) -> Document:
    left_out: list[LeftOut] = []
    text = file_text(file, left_out)
    return Document(text, source=file.name, original=file.content, left_out=tuple(left_out))


def _read_xml(file: File) -> Reading:
    root = parse_xml(_within_limit(file))
    if local_name(root) == "Bundle":
        documents = [fhir.read_fhir(fhir.resource_from_xml(root), file.name)]
    else:
        documents = list(cda.read_cda(root, file.name))
    # A file of several patients is not any one patient's original.
    original = file.content if len(documents) == 1 else b""
    return (replace(document, original=original) for document in documents)


def _within_limit(file: File) -> File:
    return read_stream(io.BytesIO(file.content), file.name, MAX_MARKUP_BYTES, file.encoding)
