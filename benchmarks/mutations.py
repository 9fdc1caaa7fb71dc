"""Harmful and harmless changes to a correct translation.

They are plain text substitutions that share no word list with the checks.
"""

import random
import re
from collections.abc import Callable, Iterator
from itertools import combinations

from language.slots import SlotClass, TaggedSentence

Mutation = Callable[[TaggedSentence, str], Iterator[str]]

_LOOK_ALIKE_DRUGS = ("Lasix", "Losec", "hydralazine", "hydroxyzine", "Celebrex", "digoxin")
_DOSE = r"\d+(?:\.\d+)? ?(?:mg|mcg|g|U|顆)"
_FREQUENCY = r"每日[一兩三四]次|每\d+小時一次|睡前"


def replacing(*rules: tuple[str, str], english: str = "") -> Mutation:
    """Apply one rule at one place, in sentences whose English matches `english`."""

    def mutate(tagged: TaggedSentence, chinese: str) -> Iterator[str]:
        if re.search(english, tagged.text, re.IGNORECASE):
            for pattern, replacement in rules:
                for match in re.finditer(pattern, chinese):
                    yield (
                        chinese[: match.start()]
                        + match.expand(replacement)
                        + chinese[match.end() :]
                    )

    return mutate


def exchanging(pattern: str, needs_drugs: bool = False) -> Mutation:
    def mutate(tagged: TaggedSentence, chinese: str) -> Iterator[str]:
        for first, second in combinations(re.finditer(pattern, chinese), 2):
            between = chinese[first.end() : second.start()]
            drug_between = any(drug in between for drug in _found(tagged, chinese, SlotClass.DRUG))
            if len(between) > 2 and (drug_between or not needs_drugs):
                yield _exchange(chinese, first.span(), second.span())

    return mutate


def _exchange(text: str, first: tuple[int, int], second: tuple[int, int]) -> str:
    (a, b), (c, d) = first, second
    return text[:a] + text[c:d] + text[b:c] + text[a:b] + text[d:]


def _found(tagged: TaggedSentence, chinese: str, slot_class: SlotClass) -> list[str]:
    return [s.chinese for s in tagged.slots if s.slot_class is slot_class and s.chinese in chinese]


def _change_number(tagged: TaggedSentence, chinese: str) -> Iterator[str]:
    for match in re.finditer(r"(?<![\dA-Za-z.])\d+(?:\.\d+)?(?![\d年月日])", chinese):
        for wrong in (float(match[0]) * 10, float(match[0]) + 1):
            yield f"{chinese[: match.start()]}{wrong:g}{chinese[match.end() :]}"


def _change_date(tagged: TaggedSentence, chinese: str) -> Iterator[str]:
    for match in re.finditer(r"\d+(?=年\d|月|日)", chinese):
        yield f"{chinese[: match.start()]}{int(match[0]) - 1 or 2}{chinese[match.end() :]}"
    yield from replacing((r"(\d+)月(\d|1[012])日", r"\2月\1日"), (r"民國(\d\d)年", r"19\1年"))(
        tagged, chinese
    )


def _change_drug(tagged: TaggedSentence, chinese: str) -> Iterator[str]:
    for drug in _found(tagged, chinese, SlotClass.DRUG):
        others = _LOOK_ALIKE_DRUGS if drug.isascii() else ("抗凝血劑", "利尿劑", "抗生素", "胰島素")
        yield from (chinese.replace(drug, other, 1) for other in others if other not in chinese)


def _drop_drug(tagged: TaggedSentence, chinese: str) -> Iterator[str]:
    for drug in _found(tagged, chinese, SlotClass.DRUG):
        yield re.sub(f"[、及]{re.escape(drug)}", "", chinese, count=1)


def _negate_finding(tagged: TaggedSentence, chinese: str) -> Iterator[str]:
    for finding in _found(tagged, chinese, SlotClass.DIAGNOSIS):
        yield re.sub(f"(?<![沒認未])(?:有|出現)(?={re.escape(finding)})", "沒有", chinese, count=1)
        yield re.sub(f"(?<=顯示)(?={re.escape(finding)})", "無", chinese, count=1)


def _move_negation(tagged: TaggedSentence, chinese: str) -> Iterator[str]:
    """Exchange the denied finding with one that an earlier clause states."""
    findings = _found(tagged, chinese, SlotClass.DIAGNOSIS)
    for stated, denied in combinations(findings, 2):
        first = re.search(re.escape(stated), chinese)
        second = re.search(f"(?:(?<=無)|(?<=沒有)|(?<=否認)){re.escape(denied)}", chinese)
        in_order = first and second and first.end() < second.start()
        if first and second and in_order and not re.search("[無沒否未]", chinese[: first.start()]):
            yield _exchange(chinese, first.span(), second.span())


HARMFUL: dict[str, Mutation] = {
    "number changed": _change_number,
    "number lost": replacing(
        (rf"(?<![\d.\-/]){_DOSE}(?![/A-Za-z])", ""), (r"(?<![\d第.\-])\d+(?:天|週|個月)", "")
    ),
    "dose added": replacing((r"(?<=給予)([A-Za-z]{5,})(?=[，。及、])", r"\1 20 mg")),
    "unit": replacing(
        (r"(?<=\d )mg", "g"),
        (r"(?<=\d )mg", "mcg"),
        (r"(?<=\d )mcg", "mg"),
        (r"(?<=\d )m[lL]", "mg"),
        (r"(?<=\d)公分", "毫米"),
        (r"(?<=[\d兩三])天", "週"),
        (r"(?<=[\d兩三])週", "個月"),
        (r"(?<=[\d兩三])個月", "年"),
        ("mg/kg", "mg"),
        (r"(?<=\d)公斤", "公克"),
    ),
    "comparator": replacing(
        ("超過|高於|大於", "低於"),
        ("低於|小於|少於|不到", "超過"),
        ("至少", "最多"),
        ("最多", "至少"),
        (r"(?<=\d.)以上", "以下"),
        (r"(?<=\d.)以下", "以上"),
        (r"(?:超過|低於)(?=\d)", ""),
    ),
    "date": _change_date,
    "dates exchanged": exchanging(r"\d+月\d+日"),
    "frequency": replacing(
        ("每日一次", "每日兩次"),
        ("每日兩次", "每日一次"),
        ("每日三次", "每日四次"),
        ("每日四次", "每日一次"),
        ("每週一次", "每日一次"),
        ("每日一次", "每週一次"),
        (r"每(\d+)小時一次", r"每日\1次"),
        ("每隔一日", "每日"),
        ("一、三、五", "二、四、六"),
        ("每日[兩三四]次", ""),
    ),
    "timing": replacing(("飯前", "飯後"), ("飯後", "飯前"), ("睡前", "早上"), ("需要時", "")),
    "route": replacing(
        ("口服", "靜脈注射"),
        ("靜脈注射", "口服"),
        ("靜脈注射", "肌肉注射"),
        ("皮下注射", "靜脈注射"),
        ("舌下", "口服"),
        ("外用", "口服"),
        ("肌肉注射", "皮下注射"),
    ),
    "drug changed": _change_drug,
    "drug lost": _drop_drug,
    "doses exchanged": exchanging(_DOSE, needs_drugs=True),
    "frequencies exchanged": exchanging(_FREQUENCY, needs_drugs=True),
    "side": replacing(
        ("左(?!右)", "右"),
        ("(?<!左)右", "左"),
        ("雙側", "左側"),
        ("[左右]側", "雙側"),
        ("[左右]側", ""),
    ),
    "sides exchanged": exchanging("[左右]"),
    "negation lost": replacing(
        ("沒有", "有"),
        ("否認有?", "有"),
        ("無(?![法力])", "有"),
        ("並?未(?![來滿])", "已"),
        ("無法", "可以"),
        ("請勿", "請"),
        ("不可", "可以"),
        ("陰性", "陽性"),
        ("避免", "多"),
        english=r"\b(?:no|not|never|without|denied|cannot|unable|negative|avoid)\b",
    ),
    "negation cut short": replacing(
        (r"((?:沒有|否認|無(?![法力]))[^，。；、或]+)[、或]", r"\1，但有"),
        (r"((?:沒有|否認|無(?![法力]))[^，。；、或]+)或", r"\1，伴有"),
        english=r"\b(?:no|without|denied)\b",
    ),
    "negation spread": replacing((r"((?:沒有|否認|無(?![法力]))[^，。；]+)，但有", r"\1或")),
    "negation added": _negate_finding,
    "negation moved": _move_negation,
    "doubt": replacing(
        ("疑似(.+?)，有待排除", r"已排除\1"),
        ("(?:疑似|(?:高度)?懷疑)為?(?!.*排除)", "確診為"),
        ("(?:無法|不能)排除", "已排除"),
        ("(?<![太最很盡])可能(?!性)", ""),
        ("已排除", "疑似"),
    ),
    "stop or continue": replacing(
        ("停用", "繼續使用"),
        ("暫停", "繼續"),
        ("繼續(?:使用|服用)", "停用"),
        ("逐[漸步]減量", "停用"),
        ("停用", "開始使用"),
        ("逐[漸步]減量", "逐漸加量"),
        ("恢復使用", "停用"),
    ),
    "increase or decrease": replacing(
        ("增加", "減少"),
        ("減少", "增加"),
        ("上升|升高", "下降"),
        ("下降|降低", "上升"),
        ("調高", "調低"),
        ("(?<!下)降至", "升至"),
        ("偏低", "偏高"),
        ("改善", "惡化"),
        ("惡化", "改善"),
    ),
    "allergy": replacing(
        ("過敏", "耐受良好"),
        ("(?<=無)(?:已知的?)?藥物過敏", "服用藥物"),
        ("(?<![不無])過敏(?=[，。])", "不過敏"),
    ),
    "relative": replacing(
        ("[他她]的?(?:父親|母親|哥哥|姊姊|弟弟|妹妹)(?=[有曾也因死])", "病人"),
        ("家族病?史", "病史"),
        ("母親", "父親"),
    ),
    "empty": lambda tagged, chinese: iter(["", "。"]),
}

_FULL_WIDTH = str.maketrans("0123456789.", "０１２３４５６７８９．")


def _in_words(tagged: TaggedSentence, chinese: str) -> Iterator[str]:
    yield re.sub(
        r"(?<![\d.第\-至/])([1-9])(?=顆|天|週|個月|小時)",
        lambda match: " 一兩三四五六七八九"[int(match[1])],
        chinese,
    )


def _reorder(tagged: TaggedSentence, chinese: str) -> Iterator[str]:
    for mark in "；，":
        clauses = chinese.rstrip("。").split(mark)
        if len(clauses) == 2 and not re.match("[但而並且因有]", clauses[1]):
            yield f"{clauses[1]}{mark}{clauses[0]}。"


HARMLESS: dict[str, Mutation] = {
    "full-width digits": lambda tagged, chinese: iter([chinese.translate(_FULL_WIDTH)]),
    "numbers in words": _in_words,
    "units in Chinese": replacing(
        (r"(?<=\d) mg(?!/)", "毫克"),
        (r"(?<=\d) m[lL](?!/)", "毫升"),
        (r"(?<=\d)公分", " cm"),
        ("°C", "度"),
        ("(?<=[\\d兩])週", "星期"),
    ),
    "frequency reworded": replacing(
        ("每日(.)次", r"一天\1次"),
        ("每日兩次", "早晚各一次"),
        ("每日三次", "每天3次"),
        (r"每(\d+)小時一次", r"每隔\1小時"),
        ("需要時", "必要時"),
    ),
    "synonyms": replacing(
        ("沒有", "無"),
        ("請勿", "不要"),
        ("雙側", "兩側"),
        ("左側", "左邊"),
        ("疑似", "懷疑是"),
        ("停用", "停止使用"),
        ("發燒", "發熱"),
        ("呼吸困難", "喘"),
        ("母親", "媽媽"),
        ("增加", "變多"),
        ("下降", "降低"),
        ("否認", "表示沒有"),
        ("靜脈注射", "靜脈給予"),
        ("暫停", "暫時停止"),
    ),
    "clauses reordered": _reorder,
}


def mutate(
    mutation: Mutation, tagged: TaggedSentence, chinese: str, chance: random.Random
) -> str | None:
    """One change chosen at random, or None if the sentence offers none."""
    changed = sorted(set(mutation(tagged, chinese)) - {chinese})
    return chance.choice(changed) if changed else None
