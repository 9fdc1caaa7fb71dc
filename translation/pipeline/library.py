"""Drafting an instruction in the library's wording."""

from language.standing import Standing
from patterns.instructions.library import Match
from translation.pieces import Origin, Piece, Translation
from translation.smt.masked.restoring import spaced

_CONFIDENCE = {Standing.APPROVED: 1.0, Standing.UNREVIEWED: 0.95}


def in_library_wording(match: Match, source: str) -> Translation:
    wording = match.wording
    pieces = [
        Piece(part, Origin.LIBRARY, (0, len(source)), entry_id=wording.id)
        if isinstance(part, str)
        else Piece(part.chinese, Origin.TERM, (part.start, part.end), part)
        for part in match.parts(wording.chinese)
    ]
    return Translation(spaced(pieces, source), confidence=_CONFIDENCE[wording.standing])
