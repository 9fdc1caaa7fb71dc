from hypothesis import given, settings
from hypothesis import strategies as st

from annotate.workbench.diff import changes
from annotate.workbench.highlight import highlight
from annotate.workbench.proposals import propose_from
from language.flags import Flag, Severity
from terminology.starter import starter_tagger
from translation.drafts.readings import as_written, reading_key, with_readings


def tag(english):
    return starter_tagger().tag(english)


def pairs(english, chinese, **more):
    source, target = highlight(english, chinese, tag(english).slots, **more)
    found = {run.slot: run.text for run in target}
    return {run.text: found.get(run.slot) for run in source if run.slot is not None}


def test_highlights_hold_after_a_rare_character_and_a_windows_line_end():
    assert pairs("𠀋\r\nhypertension", "𠀋\r\n有高血壓") == {"hypertension": "高血壓"}


def test_a_dose_is_not_found_inside_another():
    assert pairs("gave 5 mg", "給予25 mg及0.5 mg") == {"5 mg": None}


def test_spacing_case_and_full_width_forms_do_not_hide_a_partner():
    found = pairs("Aspirin 100 mg", "aspirin １００mg")
    assert found == {"Aspirin": "aspirin", "100 mg": "１００mg"}


def test_a_short_term_does_not_take_part_of_a_longer_one():
    english, chinese = "anemia and aplastic anemia", "再生不良性貧血及貧血"
    _source, target = highlight(english, chinese, tag(english).slots)
    assert [(run.text, run.slot) for run in target] == [
        ("再生不良性貧血", 1),
        ("及", None),
        ("貧血", 0),
    ]


def test_equal_values_keep_the_places_that_the_engine_gave_them():
    english = "5 mg then 5 mg"
    drafted = {(0, 4): (5, 9), (10, 14): (0, 4)}
    _source, target = highlight(english, "5 mg前5 mg", tag(english).slots, drafted=drafted)
    assert [run.slot for run in target] == [1, None, 0]


def test_an_error_shows_over_a_warning_and_reaches_the_slots_partner():
    flags = [Flag("a", Severity.WARNING, "", {}, (0, 8)), Flag("b", Severity.ERROR, "", {}, (3, 8))]
    source, target = highlight("no fever", "有發燒", tag("no fever").slots, flags)
    assert [(run.text, run.severity) for run in source] == [("no ", "warning"), ("fever", "error")]
    assert [(run.text, run.severity) for run in target] == [("有", None), ("發燒", "error")]


PIECES = st.lists(st.sampled_from(["fever", " 5 mg", "發燒", "𠀋", "\r\n", "<", "5", ".", " "]))


@settings(derandomize=True, deadline=None, max_examples=50)
@given(PIECES.map("".join), PIECES.map("".join))
def test_no_character_is_lost_in_highlighting_or_comparing(first, second):
    source, target = highlight(first, second, tag(first).slots)
    assert "".join(run.text for run in source) == first
    assert "".join(run.text for run in target) == second
    found = changes(first, second)
    assert "".join(it.text for it in found if it.kind != "added") == first
    assert "".join(it.text for it in found if it.kind != "removed") == second


def test_a_number_changes_as_a_whole():
    assert changes("每日25毫克", "每日2.5毫克") == [
        ("same", "每日"),
        ("removed", "25"),
        ("added", "2.5"),
        ("same", "毫克"),
    ]


def test_a_selection_with_slots_becomes_a_pattern():
    tagged = tag("Fever and cough were noted on 2024/3/5, sadly.")
    proposal = propose_from(
        tagged, "ever and cough were noted on 2024/3", "2024年3月5日出現發燒及咳嗽"
    )
    assert proposal.is_pattern
    assert proposal.pattern_english == "DIAGNOSIS1 and DIAGNOSIS2 were noted on DATE"
    assert proposal.pattern_chinese == "DATE出現DIAGNOSIS1及DIAGNOSIS2"


def test_a_short_selection_becomes_a_term():
    proposal = propose_from(tag("He had stubborn fever."), "stubborn fever", "持續發燒")
    assert not proposal.is_pattern
    assert proposal[:3] == ("stubborn fever", "持續發燒", "DIAGNOSIS")


def test_a_chosen_reading_settles_its_flag_only_while_the_chinese_uses_it():
    tagged = tag("PE was suspected.")
    chosen = {reading_key(tagged.slots[0]): "肺栓塞"}
    settled = with_readings(tagged, chosen, "疑似肺栓塞。")
    assert (settled.slots[0].chinese, settled.flags) == ("肺栓塞", ())
    assert with_readings(tagged, chosen, "疑似肋膜積液。").flags == tagged.flags != ()
    assert with_readings(tagged, {}, "疑似肺栓塞。").flags == tagged.flags


def test_a_reading_that_was_only_typed_is_shown_but_not_hidden_from_the_checks():
    tagged = tag("CTA showed PE.")
    chinese = "電腦斷層血管攝影顯示身體檢查。"
    assert as_written(tagged.slots[1], chinese).chinese == "身體檢查"
    assert with_readings(tagged, {}, chinese).slots[1].chinese == "肺栓塞"


def test_a_character_shared_by_chance_does_not_chop_a_rewording_up():
    assert changes("咳嗽逐漸改善。", "咳嗽日漸好轉。") == [
        ("same", "咳嗽"),
        ("removed", "逐漸改善"),
        ("added", "日漸好轉"),
        ("same", "。"),
    ]
    assert changes("左腿", "右腿") == [("removed", "左"), ("added", "右"), ("same", "腿")]
