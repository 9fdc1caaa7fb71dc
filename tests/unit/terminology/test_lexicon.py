import re

import pytest

from language.entries import Entry
from language.lexicon import Lexicon
from language.slots import SlotClass
from language.standing import Standing
from language.tagger import Tagger
from terminology.starter import starter_entries

STARTER = list(starter_entries())


@pytest.fixture(scope="module")
def lexicon():
    return Lexicon(STARTER)


@pytest.fixture
def tag_with(lexicon):
    def tag(english, slot_class, chinese, text=None, standing=Standing.UNREVIEWED):
        entry = Entry(english, SlotClass(slot_class), chinese, standing, "a list", 10**6)
        lexicon.add(entry)
        try:
            return Tagger(lexicon).tag(text or english)
        finally:
            lexicon.discard(entry)

    return tag


TRAPS = [
    ("Stable", "DRUG", "", "Stable and current"),
    ("Painless", "DRUG", "", "Painless swelling"),
    ("Golfer", "DRUG", "", "a golfer"),
    ("Bricklayer", "DRUG", "", "a bricklayer"),
    ("bilateral", "SURGERY", "輸尿管小腸吻合術－雙側", None),
    ("ART", "TEST", "活化再鈣化凝血時間", None),
    ("AD", "ROUTE", "右耳", None),
    ("Hemodialysis", "SURGERY", "血液透析(一次)-住院", None),
    ("Zorbography", "TEST", "造影（每次）", None),
    ("left arm", "BODY", "左側手部臂", None),
    ("zorbitis without fever", "DIAGNOSIS", "佐氏炎併發燒", None),
    ("left zorbitis", "DIAGNOSIS", "右側佐氏炎", None),
    ("zorbectomy", "SURGERY", "切除術－雙側", None),
    ("suspected zorbitis", "DIAGNOSIS", "佐氏炎", None),
    ("Lasix Tablets 40mg", "DRUG", "來適泄錠", None),
    ("Pain Management", "SURGERY", "", None),
    ("Q8H", "FREQUENCY", "每8小時使用一次", None),
]


@pytest.mark.parametrize(("english", "slot_class", "chinese", "text"), TRAPS)
def test_a_trap_in_an_unreviewed_list_changes_nothing(
    tag_with, lexicon, english, slot_class, chinese, text
):
    assert tag_with(english, slot_class, chinese, text) == Tagger(lexicon).tag(text or english)


@pytest.mark.parametrize(("english", "slot_class", "chinese", "_text"), TRAPS)
def test_approval_puts_any_term_to_use(tag_with, english, slot_class, chinese, _text):
    (slot,) = tag_with(english, slot_class, chinese, standing=Standing.APPROVED).slots
    assert (slot.slot_class, slot.standing) == (slot_class, "approved")
    assert slot.chinese == chinese or not chinese


@pytest.mark.parametrize(
    ("english", "text"),
    [
        ("zorbic polyp", "Zorbic polyps"),
        ("Zorb's node", "zorb node"),
        ("zorb-type nevus", "zorb type nevi"),
        ("ZORBOPATHY", "zorbopathies"),
        ("zorbitis, chronic", "zorbitis, chronic"),
    ],
)
def test_an_unreviewed_term_fills_a_gap_in_all_its_spellings(tag_with, english, text):
    (slot,) = tag_with(english, "DIAGNOSIS", "佐氏病", text).slots
    assert (slot.text, slot.chinese, slot.standing) == (text, "佐氏病", "unreviewed")


def test_a_term_without_chinese_keeps_what_is_known_of_it_and_is_flagged(tag_with):
    tagged = tag_with("Zorbic Fever", "DIAGNOSIS", "", "zorbic fever")
    assert [slot.chinese for slot in tagged.slots] == ["zorbic發燒"]
    assert [flag.check for flag in tagged.flags] == ["term_without_chinese"]


@pytest.mark.parametrize(("chinese", "expected"), [("慢性乙炎", "甲炎"), ("慢性甲炎", "慢性甲炎")])
def test_a_longer_unreviewed_term_must_keep_the_approved_wording(chinese, expected):
    approved = Entry("zorbitis", SlotClass.DIAGNOSIS, "甲炎", Standing.APPROVED)
    longer = Entry("chronic zorbitis", SlotClass.DIAGNOSIS, chinese)
    (slot,) = Tagger(Lexicon([approved, longer])).tag("chronic zorbitis").slots
    assert slot.chinese == expected


def test_the_longest_term_wins_even_if_it_starts_later():
    entries = [
        Entry(english, SlotClass.TEST, english, Standing.APPROVED)
        for english in ("aa bb", "bb cc dd", "aa")
    ]
    tagged = Tagger(Lexicon(entries)).tag("aa bb cc dd")
    assert [slot.text for slot in tagged.slots] == ["aa", "bb cc dd"]


def test_no_starter_slot_swallows_a_side_or_a_doubt():
    signs = {
        "left": "左",
        "right": "右",
        "bilateral": "雙|兩",
        "suspected": "疑",
        "without": "無|未|不",
    }
    assert [
        entry.english
        for entry in STARTER
        for word, sign in signs.items()
        if entry.slot_class != "WORD"
        and word in entry.english.lower().split()
        and not re.search(sign, entry.chinese)
    ] == []
