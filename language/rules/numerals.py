"""Numbers written as English words, in Chinese words."""

import re

from language.rules.base import any_of

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
    "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
CARDINALS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: value * 10 for value, word in enumerate(_TENS.split(), 2)
}
ORDINALS = {word: value for value, word in enumerate(_ORDINALS.split(), 1)}

_ONES = any_of(_SMALL.split()[1:10])
_BELOW_100 = rf"(?:{any_of(_TENS.split())}(?:[- ]{_ONES})?|{any_of(_SMALL.split())})\b"
_BELOW_1000 = rf"{_BELOW_100}(?: hundred\b(?: (?:and )?{_BELOW_100})?)?"
SPELT = rf"(?:{_BELOW_1000}(?: thousand\b(?: (?:and )?{_BELOW_1000})?)?)"

_DIGITS = "零一二三四五六七八九"


def spelt_value(words: str) -> int:
    thousands = rest = 0
    for word in re.findall("[a-z]+", words.lower()):
        if word == "thousand":
            thousands, rest = rest * 1000, 0
        elif word == "hundred":
            rest *= 100
        else:
            rest += CARDINALS.get(word, 0)
    return thousands + rest


def chinese_numeral(value: int) -> str:
    if value < 10:
        return _DIGITS[value]
    if value < 20:
        return "十" + _DIGITS[value - 10].strip("零")
    if value >= 10_000:
        return str(value)
    places = ("千", "百", "十", "")[-len(str(value)) :]
    pairs = zip(map(int, str(value)), places, strict=True)
    spelt = "".join(_DIGITS[digit] + place if digit else "零" for digit, place in pairs)
    return re.sub("零+", "零", spelt).rstrip("零")


def amount(written: str) -> str:
    """Digits stay digits; words become the Chinese words that count things (兩, not 二)."""
    if not written[0].isalpha():
        return written
    value = spelt_value(written)
    return "兩" if value == 2 else chinese_numeral(value)


def ordinal(written: str) -> str:
    """The numeral of 3rd or third, without 第."""
    return written[:-2] if written[0].isdigit() else chinese_numeral(ORDINALS[written.lower()])
