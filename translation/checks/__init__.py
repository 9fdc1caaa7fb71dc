"""Checks that compare the facts of an English sentence with those of a Chinese one."""

from itertools import islice

from language.analysis import Analysis
from language.flags import Flag, Severity
from language.i18n import gettext, gettext_noop
from language.slots import TaggedSentence
from translation.checks import (
    consistency,
    drugs,
    figures,
    omissions,
    open_questions,
    opposites,
    people,
    polarity,
    terms,
    treatment,
    wording,
)
from translation.checks.base import Check
from translation.checks.binding import BindingCheck
from translation.checks.comparators import ComparatorCheck
from translation.checks.comparison import Comparison
from translation.checks.consistency import check_summary
from translation.checks.mood import MoodCheck

__all__ = ["CHECKS", "check_name", "check_pair", "check_summary", "check_translation"]

# Past these lengths only the linear checks run, so that time stays in line with length.
LONGEST_ENGLISH, LONGEST_CHINESE = 2000, 1200
MOST_SCOPES = 40
_FLAGS_PER_CHECK = 12
_REMEMBERED = 16

_EMPTY = wording.EmptyCheck()
CHECKS: tuple[Check, ...] = (
    _EMPTY,
    wording.StrayCharacterCheck(),
    drugs.DrugCheck(),
    figures.NumberCheck(),
    figures.UnitCheck(),
    ComparatorCheck(),
    figures.OrderCheck(),
    figures.DateCheck(),
    figures.FrequencyCheck(),
    treatment.TimingCheck(),
    treatment.RouteCheck(),
    opposites.SideCheck(),
    opposites.SiteCheck(),
    polarity.NegationCheck(),
    polarity.DoubtCheck(),
    open_questions.BothWaysCheck(),
    open_questions.WatchedCheck(),
    MoodCheck(),
    treatment.ActionCheck(),
    opposites.ChangeCheck(),
    opposites.OppositeCheck(),
    opposites.ConditionCheck(),
    opposites.AllergyCheck(),
    people.RelativeCheck(),
    treatment.SwitchCheck(),
    BindingCheck(),
    opposites.SenseCheck(),
    terms.AbbreviationCheck(),
    terms.CodeCheck(),
    omissions.ReplacedTermCheck(),
    omissions.OmissionCheck(),
    wording.UntranslatedCheck(),
    wording.UnknownAbbreviationCheck(),
    wording.ApprovedTermCheck(),
    wording.UnreviewedTermCheck(),
    wording.ScriptCheck(),
    wording.MainlandWordingCheck(),
)
_TOO_LONG = Flag(
    "too_long",
    Severity.ERROR,
    gettext_noop("This sentence is so long that only its numbers were checked. Split it."),
)
_NAMES = {check.id: check.name for check in CHECKS} | {
    consistency.ID: consistency.NAME,
    "engine_answer": gettext_noop("Not in the English"),
    "reworded": gettext_noop("Worded freely"),
    "engines_disagree": gettext_noop("Engines disagree"),
    _TOO_LONG.check: gettext_noop("Too long to check"),
}


def check_translation(tagged: TaggedSentence, chinese: str) -> list[Flag]:
    """Errors first, then warnings, then what the tagger flagged in the English.

    The English is read once, and a Chinese that it has met before is not compared again.
    """
    english = Analysis.of(tagged)
    if (flags := english.checked.get(chinese)) is None:
        flags = tuple(check_pair(Comparison(english, chinese)))
        if len(english.checked) < _REMEMBERED:
            english.checked[chinese] = flags
    return list(flags)


def check_pair(pair: Comparison) -> list[Flag]:
    flags = list(_EMPTY.run(pair))
    if not flags:
        is_long = (
            len(pair.english.text) > LONGEST_ENGLISH
            or len(pair.chinese.text) > LONGEST_CHINESE
            or any(
                len(side.cues.firm(topic)) > MOST_SCOPES
                for side in (pair.english, pair.chinese)
                for topic in ("negation", "doubt")
            )
        )
        checks = (check for check in CHECKS if check.is_linear or not is_long)
        flags = [flag for check in checks for flag in islice(check.run(pair), _FLAGS_PER_CHECK)]
        flags += [_TOO_LONG] * is_long
        flags.sort(key=lambda flag: flag.severity is not Severity.ERROR)
    return list(dict.fromkeys([*flags, *pair.english.flags]))


def check_name(check_id: str) -> str:
    """A check's title in the reader's language, or "" for a flag from elsewhere."""
    return gettext(_NAMES[check_id]) if check_id in _NAMES else ""
