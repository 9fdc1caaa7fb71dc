"""Reads a number written in digits, English words or Chinese numerals."""

import re
from fractions import Fraction

DIGITS = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d{1,15})(?:\.\d{1,15})?|(?<![\w.])\.\d{1,15}"
CHINESE_NUMERAL = r"[零〇一二兩三四五六七八九十廿百千萬]{1,12}(?:點[零〇一二三四五六七八九]{1,4})?"

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_ENGLISH_VALUES = (
    {word: value for value, word in enumerate(_SMALL.split())}
    | {word: value * 10 for value, word in enumerate(_TENS.split(), 2)}
    | {word: value for value, word in enumerate(_ORDINALS.split(), 1)}
)
ENGLISH_ORDINAL = _ORDINALS.replace(" ", "|")
_BELOW_TWENTY = "|".join(sorted(_SMALL.split(), key=len, reverse=True))
ENGLISH_NUMERAL = (
    rf"(?:(?:{_TENS.replace(' ', '|')})(?:[- ](?:{_BELOW_TWENTY}))?|{_BELOW_TWENTY})"
    r"(?: hundred| thousand)?"
)
ROMAN = dict(
    zip(
        ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"],
        range(1, 13),
        strict=True,
    )
)

_CHINESE_DIGITS = {character: value for value, character in enumerate("零一二三四五六七八九")}
_CHINESE_DIGITS |= {"〇": 0, "兩": 2}
_CHINESE_PLACES = {"十": 10, "百": 100, "千": 1000}


def read_number(text: str) -> Fraction:
    """The value of anything that one of this module's patterns matches."""
    if text[-1].isdigit():
        return Fraction(text.replace(",", ""))
    if text in ("半", "half"):
        return Fraction(1, 2)
    return _read_english(text) if text.isascii() else _read_chinese(text)


def _read_english(text: str) -> Fraction:
    value = 0
    for word in re.split("[- ]", text.lower()):
        scale = {"hundred": 100, "thousand": 1000}.get(word)
        value = value * scale if scale else value + _ENGLISH_VALUES[word]
    return Fraction(value)


def _read_chinese(text: str) -> Fraction:
    whole, _, decimals = text.replace("廿", "二十").partition("點")
    total = group = digit = place = 0
    for character in whole:
        if character in _CHINESE_DIGITS:
            digit = digit * 10 + _CHINESE_DIGITS[character]
            place = place if digit else 0
        elif character == "萬":
            total, group, digit, place = ((group + digit) or 1) * 10_000, 0, 0, 10_000
        else:
            place = _CHINESE_PLACES[character]
            group, digit = group + (digit or 1) * place, 0
    # 一千五 is 1500: a last bare digit takes the next place down.
    value = Fraction(total + group + digit * max(place // 10, 1))
    for position, character in enumerate(decimals, 1):
        value += Fraction(_CHINESE_DIGITS[character], 10**position)
    return value
