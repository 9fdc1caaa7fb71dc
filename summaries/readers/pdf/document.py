"""The pages as one text, without the lines that each page repeats."""

import io
import logging
import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

from core.errors import InputError
from core.files import MEGABYTE, File, refuse
from core.left_out import LeftOut
from language.i18n import gettext as _
from summaries.aligned import segments
from summaries.columns import is_header
from summaries.documents import MAX_CHARACTERS
from summaries.pages import PAGE_NUMBER
from summaries.readers.glyphs import UNREAD, with_powers_joined
from summaries.readers.margins import from_margins
from summaries.readers.pdf.page import Item, Page, items_of, read_page

MAX_PAGES = 50
MAX_UNPACKED_BYTES = 100 * MEGABYTE
MAX_PAGE_BYTES = 2 * MEGABYTE

# As shares of the page's height.
_REPEATS_WITHIN = 0.25
_MARGIN = 0.1
_EDGE = 0.06
_SMALL_PRINT = re.compile(r"(?i)confidential|printed|continued|copyright|©|列印|機密|表單|續")

# Its warnings quote the file, and patient text is never logged.
logging.getLogger("pdfminer").setLevel(logging.CRITICAL)
logging.getLogger("pdfplumber").setLevel(logging.CRITICAL)


def pdf_text(file: File, left_out: list[LeftOut]) -> str:
    from pdfminer.pdfdocument import PDFEncryptionError

    _check_unpacked_size(file)
    try:
        pages = list(items_of(list(_pages(file, left_out))))
    except InputError:
        raise
    except Exception as error:  # pdfminer lets through whatever a damaged file makes it raise.
        if any(isinstance(each, PDFEncryptionError) for each in (error, *error.args)):
            cause = _("It is locked with a password. Save a copy without one.")
            raise refuse(file.name, cause) from None
        raise refuse(file.name, _("The file is damaged or cut short.")) from None
    written = "".join("".join(item.text.split()) for page in pages for item in page)
    if not written or (len(written) < 200 and any(each.kind == "page" for each in left_out)):
        cause = _("It is a scan, with no text to read. Export it from the record system again.")
        raise refuse(file.name, cause)
    if written.count(UNREAD) > len(written) / 5:
        cause = _("Its fonts do not say which characters they draw. Save it as docx or text.")
        raise refuse(file.name, cause)
    return with_powers_joined(_joined(pages, left_out))


def _too_much(file: File) -> InputError:
    return refuse(file.name, _("It unpacks to far more than a summary's pages would."))


def _check_unpacked_size(file: File) -> None:
    """pdfminer unpacks streams with no limit. Pictures are never unpacked."""
    room = MAX_UNPACKED_BYTES
    content = memoryview(file.content)
    for start in re.finditer(rb"(?<!end)stream\r?\n", file.content):
        above = file.content[max(start.start() - 400, 0) : start.start()].rpartition(b" obj")[2]
        if not re.search(rb"/Subtype\s*/Image", above):
            end = file.content.find(b"endstream", start.end())
            try:
                room -= len(zlib.decompressobj().decompress(content[start.end() : end], room + 1))
            except zlib.error:
                continue
            if room < 0:
                raise _too_much(file)


def _pages(file: File, left_out: list[LeftOut]) -> Iterator[Page]:
    # They take a third of a second to import, which most commands should not pay.
    import pdfplumber
    from pdfminer.pdftypes import stream_value

    from summaries.readers.pdf.fonts import Fonts

    with pdfplumber.open(io.BytesIO(file.content)) as pdf:
        if len(pdf.pages) > MAX_PAGES:
            cause = _("It has %(count)d pages; the limit is %(limit)d.")
            raise refuse(file.name, cause % {"count": len(pdf.pages), "limit": MAX_PAGES})
        pdf.rsrcmgr = Fonts()
        characters = 0
        for page in pdf.pages:
            size = sum(len(stream_value(each).get_data()) for each in page.page_obj.contents)
            if (
                size > MAX_PAGE_BYTES
                or (characters := characters + len(page.chars)) > 2 * MAX_CHARACTERS
            ):
                raise _too_much(file)
            content = read_page(page, left_out)
            covered = sum(each["width"] * each["height"] for each in page.images)
            is_picture = covered > page.width * page.height / 2 and len(page.chars) < 200
            if is_picture or (not page.chars and (page.images or page.curves)):
                left_out.append(LeftOut("page", str(page.page_number)))
            elif page.images:
                left_out.append(LeftOut("picture", f"p. {page.page_number}"))
            page.close()
            yield content


def _words(item: Item) -> str:
    """What stays the same from page to page."""
    words = " ".join(PAGE_NUMBER.sub("", item.text).split())
    return "" if re.fullmatch(r"[-–\s]*\d{1,2}(?: ?/ ?\d{1,2})?[-–\s]*", words) else words


def _joined(pages: Sequence[list[Item]], left_out: list[LeftOut]) -> str:
    def key(item: Item) -> tuple[str, int]:
        words = _words(item)
        if min(item.place, 1 - item.place) < _EDGE:  # A bare page number may end the line.
            words = re.sub(r"(?<=\s)\d{1,2}(?:/\d{1,2})?$", "", words)
        return words, round(item.place * 50)

    counts = Counter(each for page in pages for each in set(map(key, page)))

    def is_margin(item: Item) -> bool:
        edge = min(item.place, 1 - item.place)
        if is_header([each.text for each in segments(item.text)], needs=2):
            return False
        is_small_print = (
            not _words(item)
            or PAGE_NUMBER.search(item.text)
            or (
                _SMALL_PRINT.match(item.text.strip())
                and len(item.text.split()) < 12
                and edge < _EDGE
            )
        )
        return (edge < _REPEATS_WITHIN and counts[key(item)] > max(1, len(pages) / 2 - 1)) or (
            edge < _MARGIN and bool(is_small_print)
        )

    margins: list[Item] = []
    letterhead: set[tuple[str, int]] = set()
    bodies: list[str] = []
    for page in pages:
        top = list(takewhile(lambda item: item.place < 0.5 and is_margin(item), page))
        foot = list(takewhile(lambda item: item.place > 0.5 and is_margin(item), reversed(page)))
        if not bodies:  # The first page's header is the letterhead.
            letterhead, top = set(map(key, top)), []
        margins += [item for item in top + foot[::-1] if key(item) not in letterhead]
        body = page[len(top) : len(page) - len(foot)]
        bodies.append("\n".join("\n" * item.after_gap + item.text for item in body))
    above = from_margins((line for item in margins for line in item.text.split("\n")), left_out)
    return "\n".join([*above, "\n\f\n".join(bodies)])
