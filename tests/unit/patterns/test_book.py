from language.slots import Slot, SlotClass, TaggedSentence, Unit
from patterns.book import Pattern, PatternBook


def book(*pairs):
    return PatternBook(Pattern.parse(*pair) for pair in pairs)


def test_finds_overlapping_occurrences_leftmost_and_longest_first():
    patterns = book(
        ("on DATE", "在DATE"),
        ("SURGERY was performed", "施行SURGERY"),
        ("SURGERY was performed on DATE", "在DATE施行SURGERY"),
    )

    matches = patterns.matches(["then", "SURGERY", "was", "performed", "on", "DATE", "."])

    assert [(match.start, match.end, match.parts) for match in matches] == [
        (1, 6, ("在", 5, "施行", 1)),
        (1, 4, ("施行", 1)),
        (4, 6, ("在", 5)),
    ]


def test_a_pattern_may_spell_out_a_slot():
    place = Slot(0, 11, "Our Hospital", SlotClass.PLACE, "本院")
    date = Slot(16, 19, "1/2", SlotClass.DATE, "1月2日")
    tagged = TaggedSentence(
        "Our Hospital on 1/2",
        [Unit("PLACE", 0, 12, place), Unit("on", 13, 15, None), Unit("DATE", 16, 19, date)],
    )
    patterns = book(
        ("PLACE on DATE", "DATE於PLACE"),
        ("our hospital on DATE", "DATE於本院"),
        ("hospital on DATE", "DATE於醫院"),
    )

    assert [match.parts for match in patterns.matches_in(tagged)] == [(2, "於本院"), (2, "於", 0)]
