"""Finds a term that one summary renders in two ways."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from language.anchors import TERM_CLASSES, Anchor
from language.flags import Flag, Severity
from language.i18n import gettext_noop
from language.slots import TaggedSentence
from translation.checks.comparison import Comparison

ID = "consistency"
NAME = gettext_noop("One term, two translations")
_MESSAGE = gettext_noop(
    "“%(english)s” is “%(chinese)s” here, but “%(other)s” elsewhere in this summary."
)


def check_summary(pairs: Sequence[tuple[TaggedSentence, str]]) -> list[list[Flag]]:
    """Flags for each sentence, in order. The rarer or later wording is the one flagged."""
    uses: dict[str, list[tuple[int, Anchor, str]]] = defaultdict(list)
    for position, (tagged, chinese) in enumerate(pairs):
        for anchor in Comparison(tagged, chinese).anchors:
            if anchor.slot and anchor.slot_class in TERM_CLASSES and anchor.target and anchor.exact:
                wording = chinese[slice(*anchor.target)]
                uses[anchor.slot.text.lower()].append((position, anchor, wording))
    flags: list[list[Flag]] = [[] for _ in pairs]
    for found in uses.values():
        usual = Counter(wording for _, _, wording in found).most_common(1)[0][0]
        for position, anchor, wording in found:
            # 肺 beside 肺部 is grammar, not a second translation.
            if wording.lower() not in usual.lower() and usual.lower() not in wording.lower():
                english = pairs[position][0].text[slice(*anchor.source)]
                params = {"english": english, "chinese": wording, "other": usual}
                flags[position].append(
                    Flag(ID, Severity.WARNING, _MESSAGE, params, anchor.source, anchor.target)
                )
    return flags
