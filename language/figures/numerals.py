"""Numbers in digits, English words and Chinese numerals."""

import re
from fractions import Fraction

from language.text import any_of

DIGITS = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d{1,15})(?:\.\d{1,15})?|(?<![\w.])\.\d{1,15}"
CHINESE_NUMERAL = r"[零〇一二兩三四五六七八九十廿百千萬]{1,12}(?:點[零〇一二三四五六七八九]{1,4})?"

ROMAN = {
    numeral: value
    for value, numeral in enumerate(
        ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"), 1
    )
}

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
ORDINALS = {word: value for value, word in enumerate(_ORDINALS.split(), 1)} | {"thirtieth": 30}

_ONES = any_of(_SMALL.split()[1:10])
_BELOW_100 = rf"(?:{any_of(_TENS.split())}(?:[- ]{_ONES})?|{any_of(_SMALL.split())})\b"
_BELOW_1000 = rf"{_BELOW_100}(?:[- ]hundred\b(?: (?:and )?{_BELOW_100})?)?"
SPELT = rf"(?:{_BELOW_1000}(?: thousand\b(?: (?:and )?{_BELOW_1000})?)?)"

NTH = rf"(?:(?:{any_of(_TENS.split())}[- ](?={any_of(_ORDINALS.split()[:9])}))?{any_of(ORDINALS)})"

_DIGITS = "零一二三四五六七八九"
_CHINESE_DIGITS = {digit: value for value, digit in enumerate(_DIGITS)} | {"〇": 0, "兩": 2}
_CHINESE_PLACES = {"十": 10, "百": 100, "千": 1000}


def read_number(text: str) -> Fraction:
    """The value of anything that one of this module's patterns matches."""
    if text[-1].isdigit():
        return Fraction(int(text)) if text.isdigit() else Fraction(text.replace(",", ""))
    if text in ("半", "half"):
        return Fraction(1, 2)
    return Fraction(spelt_value(text)) if text.isascii() else _read_chinese(text)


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


def spelt_value(words: str) -> int:
    thousands = rest = 0
    for word in re.findall("[a-z]+", words.lower()):
        if word == "thousand":
            thousands, rest = rest * 1000, 0
        elif word == "hundred":
            rest *= 100
        else:
            rest += CARDINALS.get(word) or ORDINALS.get(word, 0)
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
    return written[:-2] if written[0].isdigit() else chinese_numeral(spelt_value(written))
