"""Offering a clinician's correction to the other sentences of the same summary."""

from typing import NamedTuple

from language.slots import TaggedSentence
from terminology.selectors import current_tagger
from translation.drafts import findings
from translation.drafts.models import Segment
from translation.drafts.selectors import segments_of
from translation.learning.corrections import find_fixes, stored_pieces
from translation.learning.models import LEARNED_KINDS
from translation.learning.rewording import Found, Wordings, apart, reword
from translation.pieces import Origin, Piece, Translation
from translation.pipeline.splicing import rendering_of


class Offer(NamedTuple):
    segment: Segment
    english: str
    before: str
    after: str
    chinese: str  # The whole sentence, reworded.


def offers_for(segment: Segment) -> list[Offer]:
    """The sentences that lack the new wording of a phrase that was corrected here."""
    machine = segment.machine
    if not machine or machine.source != segment.source or machine.target == segment.target:
        return []
    (tagged,) = findings.tag_segments([segment])
    fixes = find_fixes(tagged, stored_pieces(machine.pieces), segment.target, current_tagger())
    wordings = Wordings(fix.carried() for fix in fixes)
    others = [
        other
        for other in segments_of(segment.draft).filter(withheld=False).exclude(pk=segment.pk)
        if other.kind in LEARNED_KINDS and any(fix.may_be_in(other.source) for fix in fixes)
    ]
    offers = []
    for other, sentence in zip(others, findings.tag_segments(others), strict=True):
        current = _translation(other)
        found = [_as_drafted(each, sentence, current) for each in apart(wordings.find(sentence))]
        changing = [
            each for each in found if reword(sentence, current, [each])[0].text != other.target
        ]
        if changing:
            first = changing[0]
            english = other.source[slice(*first.span)]
            before = next(old for old in first.replaces if old in other.target)
            chinese = reword(sentence, current, changing)[0].text
            offers.append(Offer(other, english, before, first.forced.text, chinese))
    return offers


def _as_drafted(found: Found, sentence: TaggedSentence, draft: Translation) -> Found:
    """The engine may have worded the phrase differently here."""
    if any(text in draft.text for text in (found.forced.text, *found.replaces)):
        return found
    place = rendering_of(found.span, draft.pieces, sentence)
    return found._replace(replaces=(draft.text[slice(*place)],)) if place else found


def _translation(segment: Segment) -> Translation:
    if segment.machine and segment.machine.target == segment.target:
        drafted = Translation(stored_pieces(segment.machine.pieces, segment.source))
        if drafted.text == segment.target:
            return drafted
    return Translation((Piece(segment.target, Origin.ENGINE),))
