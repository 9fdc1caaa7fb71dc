"""Whether a pattern can be applied where it matches, without changing what the sentence says."""

from language.analysis import Analysis
from language.slots import SlotClass, TaggedSentence
from language.syntax.kinds import NOMINAL, VERBAL
from language.syntax.phrases import Phrase
from patterns.book import Match

_CLAUSE_ENDS = frozenset({";", ".", "linker", "relative"})
_LIST_MARKS = frozenset({",", "、", "/", "conjunction"})


class Scope:
    """What the words around a match say about the words in it."""

    def __init__(self, tagged: TaggedSentence) -> None:
        self.units = tagged.units
        analysis = Analysis.of(tagged)
        self.kinds = analysis.syntax.unit_kinds
        self.words = analysis.syntax.words
        self.phrases, self.word_kinds = analysis.syntax.phrases, analysis.syntax.kinds
        cues = [cue for topic in ("negation", "doubt", "side") for cue in analysis.cues.firm(topic)]
        self.cues = [
            next((cue for cue in cues if cue.start < unit.end and unit.start < cue.end), None)
            if not unit.slot
            else None
            for unit in tagged.units
        ]

    def is_cut_by(self, match: Match) -> bool:
        """Whether forcing the match would part a word from its negation, side, doubt or dose."""
        tests = self._is_governed, self._parts_head, self._parts_tail, self._crosses_a_phrase
        return any(test(match) for test in tests)

    def _is_governed(self, match: Match) -> bool:
        """A negation or doubt before the match reaches into it: "No fever and cough was noted"."""
        opens_clause = self.kinds[match.start] in (*VERBAL, "pronoun")
        for index in reversed(range(match.start)):
            kind, cue = self.kinds[index], self.cues[index]
            if cue and (cue.value in ("negation", "doubt") or index == match.start - 1):
                return True
            if kind in _CLAUSE_ENDS or (opens_clause and kind in _LIST_MARKS):
                return False
        return False

    def _parts_head(self, match: Match) -> bool:
        """The match moves its first slot away from a modifier, or out of a list."""
        if not match.start or not self.units[match.start].slot or match.parts[:1] == (match.start,):
            return False
        if self.units[match.start].key == SlotClass.PRONOUN:
            return False
        before = self.kinds[match.start - 1]
        if before in _LIST_MARKS:
            earlier = self.kinds[: match.start - 1]
            in_list = earlier[-1:] == ["slot"] and "preposition" not in earlier[:1]
            return in_list and VERBAL.isdisjoint(earlier)
        modifies = before in NOMINAL and self.units[match.start - 1].key not in ("the", "a", "an")
        return modifies or before in ("-", "preposition")

    def _parts_tail(self, match: Match) -> bool:
        """What follows belongs to the match's last words: "was not seen", "(-)", a dose, a noun."""
        last = match.end - 1
        if match.end == len(self.units):
            return False
        if self.cues[last] and self.kinds[match.end] not in (*_CLAUSE_ENDS, ","):
            return True
        moves_last_slot = self.units[last].slot and match.parts[-1:] != (last,)
        goes_on = self.kinds[match.end] in (*NOMINAL, "-", "/") or self.units[match.end].key == "of"
        if moves_last_slot and goes_on:
            return True
        for index in range(match.end, len(self.units)):
            key, kind = self.units[index].key, self.kinds[index]
            if kind in (*_CLAUSE_ENDS, *_LIST_MARKS) or key in ("with", "without", "for"):
                break
            if self.cues[index]:
                # "showed" + "no fracture": the cue opens a phrase of its own.
                opens_phrase = index == match.end and kind in ("determiner", "side", "adjective")
                return not (opens_phrase and not self.units[last].slot)
        return False

    def _crosses_a_phrase(self, match: Match) -> bool:
        """It takes part of a phrase, and words outside it: "[no history of gout] or asthma"."""
        start, end = self.units[match.start].start, self.units[match.end - 1].end
        inside = {at for at, word in enumerate(self.words) if start <= word.start < end}
        if not inside:
            return False
        for phrase in self.phrases:
            own = set(phrase.span)
            left_out = {at for at in own - inside if self.words[at].token != "a"}
            if not left_out or own.isdisjoint(inside):
                continue
            if inside <= own:
                if self._takes_shared_modifier(match, phrase, inside):
                    return True
            elif min(left_out) < min(inside):
                if not self._may_follow(match, phrase):
                    return True
            elif not self._may_be_continued(match, phrase):
                return True
        return False

    def _may_follow(self, match: Match, phrase: Phrase) -> bool:
        """The phrase's first words can simply stand before the pattern's Chinese."""
        starts_alike = match.parts[:1] == (match.start,)
        return starts_alike and phrase.kind == "nouns" and not phrase.free

    def _may_be_continued(self, match: Match, phrase: Phrase) -> bool:
        """The phrase's last words can simply stand after the pattern's Chinese."""
        if self.kinds[match.end - 1] == "preposition":
            return True
        # Not so in "A of B", whose halves change places.
        return match.parts[-1:] == (match.end - 1,) and not phrase.free

    def _takes_shared_modifier(self, match: Match, phrase: Phrase, inside: set[int]) -> bool:
        """ "[Elevated lipase] and amylase": the Chinese would end the modifier's reach."""
        if not self.units[match.end - 1].slot or match.parts[-1:] == (match.end - 1,):
            return False
        following = self.word_kinds[max(inside) + 1 : phrase.span.stop]
        kinds = [kind for kind in following if kind not in _LIST_MARKS]
        goes_on = bool(following) and following[0] in _LIST_MARKS
        return goes_on and not self.units[match.start].slot and kinds[:1] in (["slot"], ["noun"])
