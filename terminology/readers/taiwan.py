"""What the names and codes in Taiwan's published lists mean."""

import re
from collections.abc import Iterator

from language.slots import SlotClass
from language.tokens import fold
from terminology.readers.rows import NO_ENGLISH, NOT_MEDICAL, Rejected, TermRow, make_row, reject

_MAKER = re.compile(r"""["〝〞「」]+[^"〝〞「」]*["〝〞「」]+|''[^']*''""")
_FORM_OR_STRENGTH = re.compile(
    r"\s*(?:\(|\b(?:\d|(?:tab|cap|inj|sol|susp|gran)(?:s|\.|\b)|tablets?|capsules?|pills?|"
    r"injections?|solution|suspension|syrup|powder|granules?|cream|ointment|gel|lozenges?|troches?|"
    r"suppositor|film|sugar|enteric|soft|hard|chewable|oral|lyo|vaginal|sustained|extended|"
    r"prolonged|modified|controlled|f\.? ?c\b|s\.? ?c\b|e\.? ?[cm]\b|for\b))",
    re.I,
)
_NOTE = re.compile(r"\s*[{｛][^}｝]*[}｝]")
_UNSPECIFIED = re.compile(r",? (?:unspecified|NOS)$")


def payment_row(
    file: str, number: int, code: str, english: str, chinese: str
) -> TermRow | Rejected:
    """An item of the NHI fee schedule, whose code tells tests from treatments and from fees."""
    chapter = int(code[:2]) if re.match(r"\d{5}", code) else 0
    if not english.strip():
        return reject(file, number, english, chinese, NO_ENGLISH)
    if 6 <= chapter <= 34 or code.startswith(("E3", "P6")):
        slot_class = SlotClass.TEST
    elif (36 <= chapter <= 96 and chapter not in (59, 61, 93)) or code.startswith(
        ("N2", "PT", "OT")
    ):
        slot_class = SlotClass.SURGERY
    else:
        return reject(file, number, english, chinese, NOT_MEDICAL)
    return make_row(file, number, english, slot_class, chinese, "nhi-payment", code)


def diagnosis_rows(
    file: str, number: int, source: str, code: str, english: str, chinese: str
) -> Iterator[TermRow | Rejected]:
    """An ICD title. Charts say "anemia", never "anemia, unspecified"."""
    yield make_row(file, number, english, SlotClass.DIAGNOSIS, chinese, source, code)
    short = _UNSPECIFIED.sub("", english)
    if short != english and "," not in short and not re.search("未明|未特定|其他", chinese):
        yield make_row(file, number, short, SlotClass.DIAGNOSIS, chinese, source, code)


def product_row(
    file: str, number: int, licence: str, english: str, chinese: str
) -> TermRow | Rejected:
    """A TFDA product, by the name that charts use: no maker, form or strength.

    The name stays in Latin letters, and the strength stays a slot of its own. So the product's
    Chinese name, which holds both, is kept only as a note.
    """
    return make_row(
        file, number, product_name(english), SlotClass.DRUG, "", "tfda", licence, chinese
    )


def product_name(english: str) -> str:
    name = _FORM_OR_STRENGTH.split(_MAKER.sub(" ", fold(english)).strip(), maxsplit=1)[0]
    name = name.strip(" .,-®™\"'")
    return name.title() if name.isupper() else name


def academy_translations(english: str, chinese: str) -> Iterator[tuple[str, str]]:
    """The National Academy parts synonyms with ； and puts notes in braces."""
    for each_english in re.split("[;；]", _NOTE.sub("", english)):
        for each_chinese in re.split("[;；]", _NOTE.sub("", chinese)):
            if each_english.strip() and each_chinese.strip():
                yield each_english, each_chinese
