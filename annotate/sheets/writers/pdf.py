"""Copies as an A4 PDF with its font embedded, typeset by Typst."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path

import typst
from noto_cjk_sans_otc import FONT_PATH

from annotate.sheets.paper import Paper

CONTENT_TYPE = "application/pdf"
_TEMPLATE = Path(__file__).with_name("paper.typ")


def as_pdf(papers: Sequence[Paper]) -> bytes:
    """The text goes in as data, so nothing in it is ever read as markup."""
    data = json.dumps([asdict(paper) for paper in papers])
    return typst.compile(_TEMPLATE, font_paths=_fonts(), sys_inputs={"papers": data})


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts(include_system_fonts=False, font_paths=[Path(str(FONT_PATH)).parent])
