"""Page headers and footers: what says whose page it is, or warns of something, is kept."""

import re
from collections.abc import Iterable

from core.left_out import LeftOut
from summaries.fields import read_fields
from summaries.pages import PAGE_NUMBER

_WARNING = re.compile(r"(?i)allerg|過敏|\bDNR\b|\balert\b|isolation")


def from_margins(lines: Iterable[str], left_out: list[LeftOut]) -> list[str]:
    """The lines to put above the text, each once. The others are named as left out."""
    kept = []
    for line in lines:
        line = PAGE_NUMBER.sub("", line).strip()
        if not re.search(r"[^\W\d_]", re.sub(r"(?i)\b(?:page|of)\b|[第共頁]", "", line)):
            continue
        if _WARNING.search(line) or read_fields(line, in_letterhead=True):
            kept.append(line)
        else:
            left_out.append(LeftOut("margin", line.strip("| -–—")))
    return list(dict.fromkeys(kept))
