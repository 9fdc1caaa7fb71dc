"""Where a drug's name starts and ends."""

from language.slots import SlotClass
from language.tokens import HAS_HAN
from translation.orders.grammar.notation import grammar, word_list
from translation.orders.grammar.reading import Reading

_LONGEST = 14  # Words; each Chinese character is one.
_LOOSE = ("when", "note", "reason", "until", "since")  # Parts that a name's own words may mimic.


def name_end(reading: Reading, first: int, *, is_expected: bool) -> int | None:
    """The word after a name that starts here. Where one `is_expected`, it may be any word."""
    stop = _known_end(reading, first)
    if stop is None:
        if not _may_be_a_name(reading, first, is_expected):
            return None
        stop = first + 1
    while stop < min(len(reading.words), first + _LONGEST):
        longer = bracket_end(reading, stop) or _next_word(reading, stop)
        if longer is None:
            break
        stop = longer
    return stop


def bracket_end(reading: Reading, first: int) -> int | None:
    """The word after a second name in brackets."""
    texts = [word.text for word in reading.words]
    if texts[first] != "（" or "）" not in texts[first + 2 :]:
        return None
    close = texts.index("）", first)
    if _is_part(reading, first + 1) or "VERB" in reading.chart.get((first + 1, close), {}):
        return None
    at = first + 1
    while at < close:
        if texts[at] in ("/", "+", ",", "and"):
            at += 1
        elif longer := _known_end(reading, at) or _next_word(reading, at):
            at = longer
        else:
            return None
    return close + 1


def _known_end(reading: Reading, first: int) -> int | None:
    start = reading.words[first].start
    if reading.words[first].text == "vit" and first + 1 < len(reading.words):
        return first + 2
    for slot in reading.analysis.slots:
        if slot.start == start and slot.slot_class == SlotClass.DRUG:
            stop = sum(word.start < slot.end for word in reading.words)
            if "FORM" in reading.chart.get((first, stop), {}):
                return None
            forms = (at for at in range(first + 1, stop) if _is_form(reading, at))
            return next(forms, stop)
    return None


def _may_be_a_name(reading: Reading, first: int, is_expected: bool) -> bool:
    word, written = reading.words[first], reading.english(first, first + 1)
    if word.is_number:  # 5-FU
        return is_expected and reading.analysis.text[word.end : word.end + 1] == "-"
    if not written.rstrip(".").isalpha():
        return False
    if word.text in word_list("binding-words.txt") or word.text in grammar().verbs:
        # Through is a laxative, if a second name or a strength says so.
        following = reading.chart.get((first + 1, first + 3), {}).get("AMOUNT")
        is_dosed = bool(following and following.has("mass")) and word.text not in grammar().verbs
        has_next = first + 1 < len(reading.words)
        return is_expected and has_next and (is_dosed or bool(bracket_end(reading, first + 1)))
    if is_expected and _is_ordinary(reading, first):  # Not the "Avoid" of "Avoid Motrin".
        ends = range(first + 1, len(reading.words))
        is_dosed = any(_is_measured(reading, at) or _is_form(reading, at) for at in ends)
        return is_dosed and not (_known_end(reading, first + 1) or _is_part(reading, first))
    if is_expected:  # Before a weight, INH is isoniazid.
        return not _is_part(reading, first) or (
            written == "INH" and _is_measured(reading, first + 1)
        )
    return "NAME" in reading.chart.get((first, first + 1), {})


def _next_word(reading: Reading, at: int) -> int | None:
    word, before = reading.words[at], reading.words[at - 1]
    written = reading.english(at, at + 1)
    if reading.analysis.text[before.end : word.start] == "-" and not _is_part(reading, at):
        return at + 1
    if word.text in ("-", "/", "+", "'s", "®", "™", "#") and word.start == before.end:
        following = reading.words[at + 1 : at + 2]
        is_inside = (
            following and following[0].start == word.end and not _is_measured(reading, at + 1)
        )
        return at + 1 if is_inside or word.text in "'s®™" else None
    if word.is_number:
        is_glued = word.start == before.end
        if not is_glued and reading.analysis.text[word.end : word.end + 1] in ("-", "/"):
            return None
        is_name = not _is_measured(reading, at) and (is_glued or _is_dosed_later(reading, at + 1))
        return at + 1 if is_name else None
    if word.text == "with" and at + 1 < len(reading.words):  # Calcium with vitamin D
        return _known_end(reading, at + 1)
    if written == "OD":  # The tablet that melts in the mouth, if tablets follow.
        texts = {each.text for each in reading.words}
        is_tablet = texts.isdisjoint({"gtt", "gtts", "drop", "drops", "eye", "%"})
        is_last = at + 1 == len(reading.words)
        return at + 1 if is_tablet and (is_last or _is_measured(reading, at + 1)) else None
    if written in ("Plus", "PLUS") and not any(
        _known_end(reading, following) for following in range(at + 1, len(reading.words))[:1]
    ):
        return at + 1
    if not written.rstrip(".").isalpha() or _is_part(reading, at):
        return None
    if known := _known_end(reading, at):
        return known
    if HAS_HAN.match(written) or word.text in word_list("name-words.txt"):
        return at + 1
    if len(written) == 1 and written.isupper():  # Vitamin A
        return at + 1
    if word.text in word_list("binding-words.txt") or word.text in grammar().verbs:
        return None
    is_suffix = written.isupper() and len(written) < 5
    return at + 1 if is_suffix or not _is_ordinary(reading, at) else None


def _is_ordinary(reading: Reading, at: int) -> bool:
    entries = reading.analysis.lexicon.lookup(reading.english(at, at + 1))
    return any(entry.slot_class != SlotClass.DRUG for entry in entries)


def _cells_from(reading: Reading, first: int) -> list[dict]:
    ends = range(first + 1, len(reading.words) + 1)
    return [cell for stop in ends if (cell := reading.chart.get((first, stop)))]


def _is_form(reading: Reading, at: int) -> bool:
    return any("FORM" in cell for cell in _cells_from(reading, at))


def _is_part(reading: Reading, at: int) -> bool:
    return any(
        "VERB" in cell or ("PART" in cell and not cell["PART"].has(*_LOOSE))
        for cell in _cells_from(reading, at)
    )


def _is_measured(reading: Reading, at: int) -> bool:
    """Whether a number here has a unit, or is a strength."""
    return any(
        not cell.keys().isdisjoint({"AMOUNT", "STRENGTH", "SPAN", "FREQ"})
        for cell in _cells_from(reading, at)
    )


def _is_dosed_later(reading: Reading, first: int) -> bool:
    """The 30 of "NovoMix 30 at 22 units" is no dose, since one comes before any frequency."""
    for at in range(first, len(reading.words)):
        categories = {category for cell in _cells_from(reading, at) for category in cell}
        if categories & {"AMOUNT", "STRENGTH"}:
            return True
        if categories & {"FREQ", "DAYTIME", "EACH"}:
            return any(word.text == "of" for word in reading.words[:first])
    return first == len(reading.words)
