"""The pipeline and the built-in engine, on a small model. These hold whatever it has learned."""

import random
import re
from copy import copy
from dataclasses import replace

import pytest

from language.entries import Entry
from language.lexicon import Lexicon
from language.slots import SlotClass
from language.standing import Standing
from language.starter import starter_pairs, starter_patterns
from language.syntax.stretches import LONGEST_STRETCH
from language.tagger import Tagger
from patterns.book import Pattern, PatternBook
from terminology.starter import starter_entries, starter_tagger
from translation.engines.base import Engine, EngineError, Request
from translation.pieces import Origin
from translation.pipeline.drafter import Drafter


@pytest.fixture
def drafter(phrase_engine):
    return Drafter(starter_tagger(), phrase_engine)


def draft(drafter, sentence):
    return drafter.draft([sentence])[0]


def test_the_papers_example(drafter):
    term = Entry("Port-A implantation", SlotClass.SURGERY, "人工血管置放術", Standing.APPROVED)
    drafter = replace(
        drafter,
        tagger=Tagger(Lexicon([*starter_entries(), term])),
        patterns=PatternBook(
            [Pattern.parse("SURGERY was performed on DATE", "在 DATE 施行 SURGERY")]
        ),
    )
    result = draft(drafter, "Port-A implantation was performed on 2009/10/9.")
    assert result.target == "在2009年10月9日施行人工血管置放術。"
    assert [piece.origin for piece in result.translation.pieces] == [
        *(Origin.PATTERN, Origin.TERM) * 2,
        Origin.ENGINE,
    ]


def test_an_approved_lexical_pattern_holds_against_the_model(drafter):
    book = PatternBook([Pattern.parse("was discharged", "辦妥離院手續")])
    assert (
        "辦妥離院手續" in draft(replace(drafter, patterns=book), "He was discharged today.").target
    )


@pytest.mark.parametrize(
    ("english", "chinese", "sentence", "expected"),
    [
        ("DRUG was given", "投予DRUG", "Xgeva was given after surgery.", "後.*投予Xgeva"),
        ("due to DIAGNOSIS", "緣於DIAGNOSIS", "Lasix was held due to fever.", "緣於發燒.*Lasix"),
        ("was no DIAGNOSIS", "並無DIAGNOSIS", "There was no fever.", "^並無發燒。$"),
        ("no DIAGNOSIS", "並無DIAGNOSIS", "There was no fever.", "^並無發燒。$"),
        ("was discharged", "辦妥離院", "He was discharged on 2020/6/18.", "18日.*辦妥離院"),
    ],
)
def test_the_rest_of_a_sentence_takes_its_order_around_a_pattern(
    drafter, english, chinese, sentence, expected
):
    book = PatternBook([Pattern.parse(english, chinese)])
    assert re.search(expected, draft(replace(drafter, patterns=book), sentence).target)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("They signed the DNR consent.", "不施行心肺復甦術"),
        ("He had NKDA.", "無已知藥物過敏"),
        ("No vegetation, endocarditis unlikely.", "贅生物[，、].*不太可能"),
        ("The drug helped to lower the pressure.", "降低"),
        ("He was moved to room A today.", "A"),
        ("The proximal-m lesion was small.", "-m"),
    ],
)
def test_meanings_that_hang_on_one_word(drafter, sentence, expected):
    assert re.search(expected, draft(drafter, sentence).target)


@pytest.mark.parametrize("patterns", [(), list(starter_patterns())], ids=["plain", "patterns"])
def test_every_slot_comes_back_once(drafter, patterns):
    classes = (Pattern.parse(row["english"], row["chinese"]) for row in patterns)
    drafter = replace(drafter, patterns=PatternBook(each for each in classes if each.is_class))
    sentences = [pair.en for pair in random.Random(1).sample(list(starter_pairs()), 60)]
    for result in drafter.draft(sentences, alone=True):
        if result.engine != "builtin":
            continue
        placed = [piece.slot for piece in result.translation.pieces if piece.slot]
        for slot in result.tagged.slots:
            assert placed.count(slot) == 1 or slot.slot_class == SlotClass.PRONOUN, result.target
        assert not re.search(r"@[A-Z]|[a-z][~^]", result.target)


@pytest.mark.parametrize(
    ("sentence", "order"),
    [
        ("2. Aspirin 100 mg QD and Plavix 75 mg QD.", "2.*Aspirin 100 mg.*Plavix 75 mg"),
        ("We will shift cisplatin to carboplatin next week.", "cisplatin.*carboplatin"),
        ("Hb dropped from 11.2 to 7.4 g/dL.", r"11\.2.*7\.4"),
        ("He stayed from 2020/1/2 to 2020/3/4.", "1月2日.*3月4日"),
    ],
)
def test_figures_never_change_places(drafter, sentence, order):
    assert re.search(order, draft(drafter, sentence).target)


def test_sentences_that_are_equal_once_masked_keep_their_own_values(drafter):
    first, second = drafter.draft(["Lasix was given on 2020/1/2.", "Plavix was given on 2021/3/4."])
    assert first.target.replace("Lasix", "Plavix").replace("0年1月2", "1年3月4") == second.target


@pytest.mark.parametrize(
    ("sentence", "negations"),
    [
        ("The pain could be relieved by rest.", 0),
        ("The pain could not be relieved by rest.", 1),
        ("No fever, cough or dyspnea was noted during hospitalization.", 1),
        ("He had fever without cough, and did not vomit.", 2),
    ],
)
def test_negations_are_neither_added_nor_dropped(drafter, sentence, negations):
    assert len(re.findall("[不無未沒]", draft(drafter, sentence).target)) == negations


def test_one_negation_stays_before_its_whole_list(drafter):
    target = draft(drafter, "No fever, cough or dyspnea was noted after the operation.").target
    assert re.search("[無未沒][^後]*發燒.*咳嗽.*呼吸困難", target)


@pytest.mark.parametrize(
    ("sentence", "together"),
    [
        ("Hemolysis and infection were not likely.", "溶血及感染"),
        ("Fever, cough, or dyspnea should be reported.", "發燒、咳嗽或呼吸困難"),
        ("Left pneumothorax was found after surgery.", "左側氣胸"),
        ("He improved while Lasix 40 mg IV QD was running.", "Lasix 40 mg靜脈注射每日一次"),
    ],
)
def test_a_list_a_side_and_a_dosing_stay_whole(drafter, sentence, together):
    assert together in draft(drafter, sentence).target


def test_a_prohibition_does_not_become_history(drafter):
    assert "從未" not in draft(drafter, "He should never take aspirin.").target


def test_two_clauses_are_not_taken_for_a_list(drafter):
    assert "發燒及肺炎" not in draft(drafter, "He had fever and pneumonia was excluded.").target


def test_unknown_english_keeps_its_case_and_is_marked(drafter):
    result = draft(drafter, "He visited McQuorxon for fever.")
    unknown = [piece.text for piece in result.translation.pieces if piece.origin == Origin.UNKNOWN]
    assert unknown == ["McQuorxon"]
    assert any("McQuorxon" in flag.message for flag in result.flags)


@pytest.mark.parametrize("text", ["<7", "&", ">50", "&lt;", "[x]", "a|b", "𠀋", "自費"])
def test_marks_and_chinese_pass_unchanged(drafter, text):
    assert text in draft(drafter, f"Hb {text} was noted.").target


def test_a_slip_in_an_ordinary_word_is_read_through_and_flagged(drafter):
    result = draft(drafter, "Biopsy was perfromed.")
    assert "perfromed" not in result.target
    assert "misspelling" in [flag.check for flag in result.flags]


def test_a_misspelt_drug_is_never_guessed_at(drafter):
    result = draft(drafter, "He took wrafarin and inslin.")
    assert "wrafarin" in result.target
    assert "inslin" in result.target
    assert result.flags


@pytest.mark.parametrize(
    "sentence", ["", "...", "(", "of of of", "no", "((((((((a))))))))", "fever of " * 300, "to , ("]
)
def test_fragments_do_not_break_it(drafter, sentence):
    assert bool(draft(drafter, sentence).target) == bool(sentence)


class Down(Engine):
    name, model = "down", ""

    def translate(self, requests):
        raise EngineError("no answer")


def test_an_engine_that_is_down_falls_back_with_a_flag(drafter, phrase_engine):
    result = draft(replace(drafter, engine=Down(), fallback=lambda: phrase_engine), "No fever.")
    assert (result.engine, result.target) == ("builtin", draft(drafter, "No fever.").target)
    assert any("no answer" in flag.message for flag in result.flags)


class Watched:
    def __init__(self, decoder):
        self.decoder, self.lengths = decoder, []

    def decode(self, sentence, nbest=1):
        self.lengths.append(len(sentence.tokens))
        return self.decoder.decode(sentence, nbest)


@pytest.mark.parametrize(
    "sentence", [" ".join(map(str, range(1000, 1150))), "(dose 7 " * 50 + "fever" + ")" * 50]
)
def test_a_long_sentence_is_decoded_in_stretches_and_loses_nothing(phrase_engine, sentence):
    engine = copy(phrase_engine)
    engine.decoder = Watched(phrase_engine.decoder)
    target = engine.translate_one(Request(starter_tagger().tag(sentence))).text
    assert max(engine.decoder.lengths) <= LONGEST_STRETCH
    assert re.findall(r"\d+", target) == re.findall(r"\d+", sentence)


@pytest.mark.parametrize(
    ("sentence", "never"),
    [
        ("Stop aspirin before the operation.", "已"),
        ("Do not drive after taking it.", "未"),
        ("We do not have the report.", "請|勿"),
        ("The sodium was 128 and the potassium was 4.", "分"),
    ],
)
def test_neither_a_mood_nor_a_unit_is_made_up(drafter, sentence, never):
    assert not re.search(never, draft(drafter, sentence).target)


@pytest.mark.parametrize("illness", ["Bilateral cataract", "Left breast cancer", "Pneumonia"])
def test_an_illness_is_not_performed(drafter, illness):
    assert not re.search("施行|進行|接受", draft(drafter, f"{illness} on 2020/3/4").target)
