"""What a translation must pass to be approved, by whichever way."""

import re
from collections.abc import Callable, Mapping

from core.errors import InputError
from language.i18n import gettext as _
from language.taiwan_wording import find_simplified
from language.tokens import HAN
from patterns import notation
from patterns.word_senses import SILENT

Check = Callable[[notation.Keys, str], list[str]]

_ZHUYIN = re.compile("[\u3100-\u312f\u31a0-\u31bfˊˇˋ˙]")
_NEED_NO_CHINESE = SILENT | {"of", "has", "have", "had", "x"}
_SILENT_BEFORE = {("on", "DATE"), ("in", "DATE"), ("at", "DATE"), ("for", "NUMBER")}

_providers: list[Callable[[], Check]] = []


class FaultyPatternError(InputError):
    """The translation would harm drafts. The message says how."""


def register(provider: Callable[[], Check]) -> None:
    """The safety checks build on patterns, so they are handed in at start-up."""
    if provider not in _providers:
        _providers.append(provider)


def current_check() -> Check:
    """Gives the faults of a translation, by today's terms."""
    checks = [_faults_of_form, *(provide() for provide in _providers)]
    return lambda keys, chinese: [fault for check in checks for fault in check(keys, chinese)]


def _faults_of_form(keys: notation.Keys, chinese: str) -> list[str]:
    faults = []
    if simplified := find_simplified(chinese):
        found = "、".join(dict.fromkeys(wording.found for wording in simplified))
        faults.append(_("It has Simplified characters: %(found)s.") % {"found": found})
    if _ZHUYIN.search(chinese):
        faults.append(_("It has Zhuyin that was not turned into characters."))
    if not re.search(f"[{HAN}]", chinese) and _needs_chinese(keys, chinese):
        faults.append(_("It has no Chinese for the English words."))
    return faults


def require_sound(translations: Mapping[str, str]) -> None:
    faults_in = current_check()
    for key, chinese in translations.items():
        keys = notation.split_key(key)
        if faults := faults_in(keys, chinese):
            message = _("“%(english)s” cannot be approved like this. %(faults)s")
            english = notation.write_english(keys)
            raise FaultyPatternError(message % {"english": english, "faults": " ".join(faults)})


def words_to_translate(keys: notation.Keys) -> list[str]:
    return [
        key
        for key, following in zip(keys, (*keys[1:], ""), strict=True)
        if key.isalpha()
        and key not in notation.CLASS_NAMES | _NEED_NO_CHINESE
        and (key, following) not in _SILENT_BEFORE
    ]


def _needs_chinese(keys: notation.Keys, chinese: str) -> bool:
    """、 says "and", and a unit or a code, such as mmHg or pH, stays in Latin letters."""
    latin = set(re.findall("[A-Za-z]+", chinese)) - notation.CLASS_NAMES
    codes = {word.lower() for word in latin if len(word) < 3 or not word.islower()}
    joined = {"and"} if re.search("[、，；/+]", chinese) else set()
    return bool(set(words_to_translate(keys)) - codes - joined)
