"""Checks that compare an English sentence with a Chinese one."""

from language.flags import Flag
from language.i18n import gettext
from language.slots import TaggedSentence
from translation.checks import (
    consistency,
    contrasts,
    drugs,
    figures,
    people,
    polarity,
    switches,
    terms,
    treatment,
    wording,
)
from translation.checks.base import Check
from translation.checks.comparators import ComparatorCheck
from translation.checks.comparison import Comparison
from translation.checks.consistency import check_summary

__all__ = ["CHECKS", "check_name", "check_summary", "check_translation"]

_EMPTY = wording.EmptyCheck()
CHECKS: tuple[Check, ...] = (
    _EMPTY,
    drugs.DrugCheck(),
    figures.NumberCheck(),
    figures.UnitCheck(),
    ComparatorCheck(),
    figures.OrderCheck(),
    figures.DateCheck(),
    figures.FrequencyCheck(),
    treatment.TimingCheck(),
    treatment.RouteCheck(),
    drugs.PairingCheck(),
    contrasts.SideCheck(),
    polarity.NegationCheck(),
    polarity.DoubtCheck(),
    treatment.ActionCheck(),
    contrasts.ChangeCheck(),
    contrasts.OppositeCheck(),
    contrasts.LimitCheck(),
    contrasts.AllergyCheck(),
    people.RelativeCheck(),
    switches.SwitchCheck(),
    terms.AbbreviationCheck(),
    terms.CodeCheck(),
    wording.UntranslatedCheck(),
    wording.ApprovedTermCheck(),
    wording.OmissionCheck(),
    wording.ScriptCheck(),
    wording.MainlandWordingCheck(),
)
_NAMES = {check.id: check.name for check in CHECKS} | {consistency.ID: consistency.NAME}


def check_translation(tagged: TaggedSentence, chinese: str) -> list[Flag]:
    """Errors first, then warnings, then what the tagger flagged in the English."""
    pair = Comparison(tagged, chinese)
    flags = list(_EMPTY.run(pair)) or [flag for check in CHECKS for flag in check.run(pair)]
    return list(dict.fromkeys([*flags, *tagged.flags]))


def check_name(check_id: str) -> str:
    """A check's title in the reader's language, or "" for a flag from elsewhere."""
    return gettext(_NAMES[check_id]) if check_id in _NAMES else ""
