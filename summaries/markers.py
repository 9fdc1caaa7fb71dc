"""The numbers and bullets of lists, which belong to a block and not to its text."""

import re

from summaries.characters import narrow

_CHINESE_NUMBER = "[一二三四五六七八九十]{1,3}"
_MARKER = re.compile(
    r"\s*("
    r"[•●○■◆◇※‧·▪▫◦►▶▸➢➤★☆◎・①-⒛]|[-–—*+]+(?=\s)|>+(?=\s+[A-Za-z]{3})|[-*#](?=[A-Za-z]{2})|"
    r"#\s?\d{0,2}(?:[.:](?!\d)|(?=\s))|"
    r"\d{1,2}[-.]\d{1,2}[.)](?=\s)|\(?\d{1,2}(?:\.\)|\.(?![\d.])|[)、])|\[\d{1,2}\]|"
    r"\(?[a-hA-H]\)|[a-h]\.(?=\s+[A-Z]|[A-Z][a-z])|[IVX]{1,4}\.(?=\s)|"
    rf"{_CHINESE_NUMBER}、|\({_CHINESE_NUMBER}\)"
    r")\s*(?=\S)"
)


def split_marker(text: str) -> tuple[str, str]:
    """The marker that opens the text, or nothing, and the rest."""
    match = _MARKER.match(narrow(text[:200]))
    if match is None or not any(map(str.isalnum, text[match.end() :])):
        return "", text.strip()
    return text[match.start(1) : match.end(1)], text[match.end() :].strip()


def shape_of(marker: str) -> str:
    """Equal for the markers of one list: "(0)" for "(14)"."""
    marker = re.sub(r"[\d①-⒛]+", "0", "".join(narrow(marker).split()))
    marker = re.sub("[a-z]+", "a", re.sub("[A-Z]+", "A", marker))
    return re.sub("[一二三四五六七八九十壹貳參肆伍陸柒捌玖拾]+", "一", marker)
