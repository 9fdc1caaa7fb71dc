"""Drafting an instruction in the library's wording."""

import re
from dataclasses import replace

from language.slots import SlotClass
from language.standing import Standing
from patterns.instructions.library import Match
from translation.pieces import Origin, Piece, Translation
from translation.smt.masked.restoring import spaced

_PERIOD = re.compile(r"每[\d至兩三四-]*(?:小時|天|日|週|個?月)")
_CONFIDENCE = {Standing.APPROVED: 1.0, Standing.UNREVIEWED: 0.95}


def in_library_wording(match: Match, source: str) -> Translation:
    wording = match.wording
    pieces = [
        Piece(part, Origin.LIBRARY, (0, len(source)), entry_id=wording.id)
        if isinstance(part, str)
        else Piece(part.chinese, Origin.TERM, (part.start, part.end), part)
        for part in match.parts(wording.chinese)
    ]
    for at in reversed(range(1, len(pieces) - 1)):
        if _stands_alone_as_a_period(*pieces[at - 1 : at + 2]):
            pieces.insert(at + 1, replace(pieces[at + 1], text="一次"))
    return Translation(spaced(pieces, source), confidence=_CONFIDENCE[wording.standing])


def _stands_alone_as_a_period(before: Piece, piece: Piece, after: Piece) -> bool:
    """In "請換藥，每2天。" the frequency lacks its 一次."""
    is_frequency = piece.slot is not None and piece.slot.slot_class == SlotClass.FREQUENCY
    is_period = is_frequency and bool(_PERIOD.fullmatch(piece.text))
    return is_period and before.text.endswith("，") and after.text.startswith("。")
