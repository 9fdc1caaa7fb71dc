"""Mending a font's account of itself."""

import re
from collections.abc import Mapping

from pdfminer.pdffont import PDFFont
from pdfminer.pdfinterp import PDFResourceManager
from pdfminer.pdftypes import resolve1

_COLLECTIONS = {"GB": b"GB1", "CNS": b"CNS1", "JIS": b"Japan1", "KS": b"Korea1"}


class Fonts(PDFResourceManager):
    """ReportLab pairs its Taiwanese font with the mainland's encoding, and 林 would read as 弄."""

    def get_font(self, objid: object, spec: Mapping[str, object]) -> PDFFont:
        encoding = re.match(
            "Uni(GB|CNS|JIS|KS)-", str(getattr(resolve1(spec.get("Encoding")), "name", ""))
        )
        if encoding and "CIDSystemInfo" in spec:
            collection = {"Registry": b"Adobe", "Ordering": _COLLECTIONS[encoding[1]]}
            spec = {**spec, "CIDSystemInfo": collection}
        font = super().get_font(objid, spec)
        # pdfminer knows Symbol's μ by the other code point, and would give it no width.
        if "\xb5" in font.widths:
            font.widths = {"\u03bc": font.widths["\xb5"], **font.widths}
        return font
