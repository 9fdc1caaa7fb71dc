"""Mending a font's account of itself."""

import re
from collections.abc import Mapping

from pdfminer.pdffont import PDFFont, PDFSimpleFont
from pdfminer.pdfinterp import PDFResourceManager
from pdfminer.pdftypes import resolve1

from summaries.readers.glyphs import in_font

_COLLECTIONS = {"GB": b"GB1", "CNS": b"CNS1", "JIS": b"Japan1", "KS": b"Korea1"}


class Fonts(PDFResourceManager):
    """ReportLab pairs its Taiwanese font with the mainland's encoding, and 林 would read as 弄."""

    def get_font(self, objid: object, spec: Mapping[str, object]) -> PDFFont:
        encoding = re.match("Uni(GB|CNS|JIS|KS)-", _name(spec.get("Encoding")))
        if encoding and "CIDSystemInfo" in spec:
            collection = {"Registry": b"Adobe", "Ordering": _COLLECTIONS[encoding[1]]}
            spec = {**spec, "CIDSystemInfo": collection}
        font = super().get_font(objid, spec)
        is_symbol = _name(spec.get("BaseFont")) == "Symbol" and "ToUnicode" not in spec
        if (
            is_symbol
            and isinstance(font, PDFSimpleFont)
            and not isinstance(resolve1(spec.get("Encoding")), dict)
        ):
            # pdfminer would read it by the encoding of ordinary fonts, where ≥ is ‡.
            font.cid2unicode = {code: in_font(chr(code), "Symbol", []) for code in range(32, 256)}
            font.cid2unicode[ord("m")] = "\xb5"  # As its table of widths spells it.
        return font


def _name(value: object) -> str:
    return str(getattr(resolve1(value), "name", ""))
