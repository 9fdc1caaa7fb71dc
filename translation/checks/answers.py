"""What a model's free translation must pass: the checks' comparison, and nothing added."""

import re
from collections.abc import Iterator
from dataclasses import replace

from language.clauses import Mood
from language.cues import cues_in
from language.flags import Flag, Severity, Span
from language.i18n import gettext_noop
from language.slots import SlotClass, TaggedSentence
from language.text import Language, overlaps
from language.tokens import HAS_HAN
from translation.checks import check_pair, check_translation
from translation.checks.base import Check
from translation.checks.comparison import Comparison
from translation.checks.omissions import invented_terms, resembles, untraced

_NOT_CHINESE = gettext_noop("Most of the English was not translated.")
_CUT_SHORT = gettext_noop("The translation is cut short.")
_SAYS_MORE = gettext_noop("The translation says more than the English does.")
_INVENTED = gettext_noop("Nothing in the English says “%(chinese)s”.")
_REWORDED = gettext_noop("“%(english)s” may have become “%(chinese)s”, which no dictionary has.")
_NOT_FOUND = gettext_noop("“%(english)s” was not found in the Chinese.")
_DISAGREE = gettext_noop("Two engines disagree about “%(english)s”. The other wrote: %(other)s")

# A clinician may have reasons for these. A model has none.
_REFUSED_WARNINGS = frozenset({"simplified"})
_CHARACTERS_PER_WORD = 3
_SHORTEST_CLAUSE = 4
_GRAVE = (SlotClass.DIAGNOSIS, SlotClass.DRUG)
_OPEN_ENDS = (",", "、", ":", "(", "…", "...")
_PIECES = re.compile(r"[^,;:。!?()]+").finditer
_LATIN_WORD = re.compile(r"[a-z]{4,}").findall


class AdditionCheck(Check):
    id = "engine_answer"
    name = gettext_noop("Not in the English")

    def run(self, pair: Comparison) -> Iterator[Flag]:
        yield from self._left_in_english(pair)
        if pair.chinese.plain.endswith(_OPEN_ENDS) and not pair.english.plain.endswith(_OPEN_ENDS):
            yield self.flag(pair, _CUT_SHORT)
        is_remark = "remark" in pair.chinese.cues and not pair.english.cues.loose("remark")
        if is_remark or "\n" in pair.chinese.text:
            yield self.flag(pair, _SAYS_MORE)
        yield from (self.flag(pair, _INVENTED, target=span) for span in _added(pair))

    def _left_in_english(self, pair: Comparison) -> Iterator[Flag]:
        known = [term for term in pair.terms if term.has_chinese]
        copied = [t for t in known if t.target and pair.chinese.quote(t.target).isascii()]
        words = [term for term in copied if not (term.is_drug or term.written.isupper())]
        if len(words) > max(2, len(known) / 2) or (words and not HAS_HAN.search(pair.chinese.text)):
            yield self.flag(pair, _NOT_CHINESE)


def _added(pair: Comparison) -> Iterator[Span]:
    english, chinese = pair.english, pair.chinese
    known = " ".join([english.plain, *(slot.chinese for slot in english.slots)])
    known = " ".join([known, *(wording for _, wording in pair.glosses)]).lower()
    for word in _LATIN_WORD(chinese.unclaimed.lower()):
        if word not in known and word.removesuffix("s") not in known:
            start = chinese.unclaimed.lower().index(word)
            yield start, start + len(word)
    # Each English word that was not found may be the source of a few characters.
    spare = sum(end - start for start, end in pair.unexplained)
    unknown = sum(not term.target and not term.has_chinese for term in pair.terms)
    unknown += sum(slot.kind == "code" for slot in english.slots)  # G3P2 may be spelt out.
    room = _CHARACTERS_PER_WORD * (len(untraced(pair)) + unknown)
    if not room:
        is_whole = all(term.exact for term in pair.terms if term.slot)
        yield from (span for span, kind in invented_terms(pair) if kind in _GRAVE and is_whole)
    claimed = [anchor.target for anchor in pair.anchors if anchor.target]
    claimed += [q.span for _, q in pair.numbers.same if q.firm] + [m.span for m in chinese.moments]
    for piece in _PIECES(chinese.plain):
        if not any(overlaps(piece.span(), span) for span in claimed):
            own = sum(end - at for at, end in pair.unexplained if overlaps((at, end), piece.span()))
            if own >= _SHORTEST_CLAUSE and spare > room:
                yield piece.span()


class RewordingCheck(Check):
    """A free wording is mostly right, but a word in its wrong sense looks just the same."""

    id = "reworded"
    name = gettext_noop("Worded freely")
    severity = Severity.WARNING

    def run(self, pair: Comparison) -> Iterator[Flag]:
        lost = untraced(pair)
        runs = sorted(pair.unexplained, key=lambda span: span[0] - span[1])
        run = runs[0] if runs and runs[0][1] - runs[0][0] > 1 else None
        # In a history a plain word is often turned or left out. In an order each one counts.
        is_much = len(lost) >= min(3, max(len(pair.terms) / 2, 2))
        is_order = pair.english.mood is Mood.ORDER and run
        if term := next((term for term in lost if term.slot or is_much or is_order), None):
            yield self.flag(pair, _REWORDED if run else _NOT_FOUND, term.source, run)
            return
        for span, slot_class in pair.chinese.known_terms(pair.chinese.unclaimed):
            words = pair.chinese.quote(span)
            if slot_class in _GRAVE and not any(words in gloss for _, gloss in pair.glosses):
                is_a_rewording = any(
                    not term.exact and resembles(words, "".join(term.wordings))
                    for term in pair.terms
                )
                if not is_a_rewording and "supplied" not in cues_in(words, Language.CHINESE):
                    yield self.flag(pair, _INVENTED, target=span)
                    return


ANSWER_CHECKS = (AdditionCheck(), RewordingCheck())


def check_answer(tagged: TaggedSentence, chinese: str) -> list[Flag]:
    """An error is reason to refuse the answer. A warning is to be shown beside it."""
    pair = Comparison(tagged, chinese)
    flags = [
        replace(flag, severity=Severity.ERROR) if flag.check in _REFUSED_WARNINGS else flag
        for flag in check_pair(pair)
        if flag not in tagged.flags
    ]
    if not any(flag.check in ("empty", "too_long") for flag in flags):
        flags += [flag for check in ANSWER_CHECKS for flag in check.run(pair)]
    return sorted(dict.fromkeys(flags), key=lambda flag: flag.severity is not Severity.ERROR)


def disagreements(tagged: TaggedSentence, shown: str, other: str) -> list[Flag]:
    """Warnings on `shown`, where it and another draft of the sentence differ on a fact.

    They differ where only one of them agrees with the English, or where they bind, deny or read
    differently something that the English leaves open.
    """
    pairs = Comparison(tagged, shown), Comparison(tagged, other)
    ours, theirs = (
        {
            (flag.check, flag.source_span): flag
            for flag in check_translation(tagged, text)
            if flag.severity is Severity.ERROR or flag.check in ("abbreviation", "other_term")
        }
        for text in (shown, other)
    )
    spans = [(key[1], flag.target_span) for key, flag in ours.items() if key not in theirs]
    spans += [(key[1], None) for key in theirs if key not in ours]
    spans += _read_differently(*pairs)
    whole = 0, len(tagged.text)
    return [
        Flag(
            "engines_disagree",
            Severity.WARNING,
            _DISAGREE,
            {"english": tagged.text[slice(*(source or whole))], "other": other},
            source,
            target,
        )
        for source, target in dict(reversed(spans)).items()
    ]


def _read_differently(
    first: Comparison, second: Comparison
) -> Iterator[tuple[Span | None, Span | None]]:
    """Terms that one draft surely denies or doubts, and that the other cannot be denying."""
    for ours, theirs in zip(first.terms, second.terms, strict=True):
        if ours.slot and ours.target and theirs.target and ours.exact and theirs.exact:
            sure, possible = (
                [
                    {scope.kind for scope in pair.chinese.scopes_over(span, surely=surely)}
                    & {"negation", "doubt"}
                    for pair, span in ((first, ours.target), (second, theirs.target))
                ]
                for surely in (True, False)
            )
            if sure[0] - possible[1] or sure[1] - possible[0]:
                yield ours.source, ours.target
