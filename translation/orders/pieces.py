"""Chinese that a rule wrote, cut into pieces so that its terms can be traced to the English."""

from language.slots import TaggedSentence
from translation.pieces import Origin, Piece, Translation


def by_rule(chinese: str, tagged: TaggedSentence, confidence: float) -> Translation:
    terms = [slot for slot in tagged.slots if slot.standing and chinese.count(slot.chinese) == 1]
    pieces, position = [], 0
    for slot in sorted(terms, key=lambda each: chinese.index(each.chinese)):
        start = chinese.index(slot.chinese)
        if start >= position:
            pieces.append(Piece(chinese[position:start], Origin.RULE))
            pieces.append(Piece(slot.chinese, Origin.TERM, (slot.start, slot.end), slot))
            position = start + len(slot.chinese)
    pieces.append(Piece(chinese[position:], Origin.RULE))
    return Translation(tuple(piece for piece in pieces if piece.text), confidence=confidence)
