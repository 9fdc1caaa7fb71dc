"""Characters whose meaning lies in their font or their height on the line."""

import re

from core.left_out import LeftOut

UNREAD = "\ufffd"

# In the Symbol font "m" prints as μ: read as a letter, micrograms would become milligrams.
_SYMBOL = {
    **{chr(code): chr(code) for code in b" !#%&()+,./0123456789:;<=>?[]_{|}~"},
    **dict(zip("abcdefghiklmnopqrstuwxyz", "αβχδεφγηικλμνοπθρστυωξψζ", strict=True)),
    **dict(zip("ABDFGLPQSW*-", "ΑΒΔΦΓΛΠΘΣΩ*-", strict=True)),
    **dict(zip("\xa2\xa3\xab\xac\xad\xae\xaf\xb0\xb1\xb3\xb4\xb7\xb8\xb9\xbb\xd2\xd6\xde\xe2",
               "′≤↔←↑→↓°±≥×•÷≠≈®✓→®", strict=True)),
}  # fmt: skip
_FONTS = {
    "symbol": _SYMBOL,
    "wingdings": {
        **dict.fromkeys("opqr\xa8", "☐"),
        **dict.fromkeys("xy\xfd", "☒"),
        **dict.fromkeys("lsuvw\x9f\xa7\xd8\xb2", "•"),
        **dict(zip(" nm\xa1\xfe\xfc\xfb\xdf\xe0\xe1\xe2\xe8", " ■○○☑✓✗←→↑↓→", strict=True)),
    },
    "wingdings2": {
        **dict.fromkeys("\xa3\xa4\xa50*", "☐"),
        **dict.fromkeys("QSTU", "☒"),
        **dict(zip(" RPO\xa2", " ☑✓✗■", strict=True)),
    },
    "webdings": dict(zip(" acg", " ✓☐■", strict=True)),
    "zapfdingbats": dict(zip(" 345678lmnopqr", " ✓✓✗✗✗✗●○■☐☐☐☐", strict=True)),
}
_FONT_NAME = re.compile(
    r"(?:[a-z]{6}\+)?(symbol|wingdings[23]?|webdings|zapfdingbats)(?:mt|-?regular)?"
)


def in_font(text: str, font: str, left_out: list[LeftOut]) -> str:
    """The text as a font of symbols draws it. In any other font it is as it was."""
    name = _FONT_NAME.fullmatch(font.casefold().replace(" ", ""))
    if name is None:
        return text
    drawn = ""
    for character in text:
        code = ord(character)
        if code < 0x20 or (code > 0xFF and not 0xF020 <= code <= 0xF0FF):
            drawn += character
            continue
        is_named = name[1] == "symbol" and character == "µ"
        drawn += character if is_named else _FONTS.get(name[1], {}).get(chr(code & 0xFF), UNREAD)
        if drawn[-1] == UNREAD:
            left_out.append(LeftOut("symbol", f"{font} {code & 0xFF:02X}"))
    return drawn


def superscript(text: str) -> str:
    """Without the mark, ten to the third would read as 103."""
    if text.strip() in ("o", "O"):
        return text.replace(text.strip(), "°")
    return f"^{text}" if re.match(r"[-−]?\d|[-−]$", text) else text


def with_powers_joined(text: str) -> str:
    """A power that came in several runs as one, and a raised numerator as a fraction."""
    text = re.sub(r"\^[-−\d]+(?:\^\d+)+", lambda power: "^" + power[0].replace("^", ""), text)
    return re.sub(r"(\d?)\^(\d)[/⁄](\d)(?!\d)", lambda m: f"{m[1]} {m[2]}/{m[3]}".lstrip(), text)


def fraction(numerator: str, denominator: str) -> str:
    """With a space before it, or one and a half would read as eleven halves."""
    parts = [each if each.strip().isalnum() else f"({each})" for each in (numerator, denominator)]
    return " " + "/".join(part.strip() for part in parts)
