"""Finding a sign that the text is about another patient, as a paste from the wrong chart leaves."""

import re
from collections.abc import Iterator

from language.tokens import HAN, HAS_HAN
from summaries.characters import narrow
from summaries.fields import read_fields
from summaries.sentences import word_set

# Common surnames with their Wade-Giles, pinyin and customary spellings.
_SPELLINGS = {
    entry[0]: frozenset(entry[1:].split("/"))
    for entry in word_set(
        "陳chen/chan/tan 林lin/lim/lam 黃huang/hwang/wong/ng 張chang/zhang/jhang/cheung 李li/lee "
        "王wang/wong 吳wu/woo/ng 劉liu/liou/lau 蔡tsai/cai/chai 楊yang/young 許hsu/xu/syu/shu "
        "鄭cheng/zheng/jheng 謝hsieh/xie/sie/shieh 洪hung/hong 郭kuo/guo 邱chiu/qiu/ciou/chiou "
        "曾tseng/zeng 廖liao/liaw 賴lai 徐hsu/xu/syu/shu 周chou/zhou/jhou/chow 葉yeh/ye 蘇su "
        "莊chuang/zhuang/jhuang 呂lu/lyu/lv 江chiang/jiang 何ho/he 蕭hsiao/xiao/siao 羅lo/luo "
        "高kao/gao 潘pan 簡chien/jian 朱chu/zhu 鍾chung/zhong 游yu/you 彭peng 詹chan/zhan/jan "
        "胡hu 施shih/shi 沈shen 余yu 盧lu 梁liang 趙chao/zhao 顏yen/yan 柯ko/ke 翁weng/wong 魏wei "
        "孫sun 戴tai/dai 范fan 方fang 宋sung/song 鄧teng/deng 杜tu/du 傅fu 侯hou 曹tsao/cao "
        "薛hsueh/xue 丁ting/ding 卓cho/zhuo 馬ma 董tung/dong 唐tang 藍lan 蔣chiang/jiang"
    )
}
_ROMANISED = frozenset().union(*_SPELLINGS.values())
_SURNAME = f"[{''.join(_SPELLINGS)}]"
_WORD = r"[A-Z][A-Za-z'’-]+"
_NAMED = re.compile(
    rf"\b(?:(?:Mrs?|Ms|MRS?)\.|Mrs?|Ms|Miss|Madam) ?({_WORD}(?: [A-Z][a-z][A-Za-z'’-]*){{0,2}}|"
    rf"[{HAN}]{{1,4}})|"
    rf"(?:\b[Pp]atient,? |病[人患])({_SURNAME}[{HAN}○〇O*]{{1,2}})(?![{HAN}])|"
    rf"({_SURNAME}[{HAN}○〇O*]{{0,2}}?)(?:先生|小姐|女士)"
)
_SOMEBODY_ELSE = re.compile(
    r"(?i)(?:\b(?:wife|husband|son|daughter|mother|father|sister|brother|friend|partner|spouse|"
    r"caregiver|carer|guardian|nurse|worker|manager|therapist|dietitian|pharmacist|interpreter|"
    r"contact|donor|niece|nephew|grand\w+|in-law|by)|[子女妻夫母父師]|看護|家屬|"
    r"聯絡人)\W{0,3}(?:is )?$"
)
_HIDDEN = "○〇OＯX*□"


def other_names(text: str, patient_name: str, chart_number: str = "") -> list[str]:
    """Names and chart numbers that the text gives as the patient's, and that are not."""
    found = [name for name in _names(narrow(text)) if _differs(name, patient_name)]
    for line in text.splitlines():
        for block in read_fields(line, in_letterhead=True):
            value = block.cells[1] if block.field else ""
            if (block.field == "name" and _differs(value, patient_name)) or (
                block.field == "chart_number" and _is_other_number(value, chart_number)
            ):
                found.append(value)
    return list(dict.fromkeys(found))


def _names(text: str) -> Iterator[str]:
    for match in _NAMED.finditer(text):
        is_relative = _SOMEBODY_ELSE.search(text[max(0, match.start() - 30) : match.start()])
        is_introduced = re.match(r"(?i)[, (]+(?:his|her|the patient's) ", text[match.end() :][:30])
        if not is_relative and not is_introduced:
            yield match[1] or match[2] or match[3]


def _is_other_number(written: str, chart_number: str) -> bool:
    first, second = (
        re.sub(r"\W", "", narrow(each)).lstrip("0") for each in (written, chart_number)
    )
    return bool(first and second) and second.upper() not in first.upper()


def _differs(name: str, patient_name: str) -> bool:
    """Only where it is sure: a name that cannot be compared does not differ."""
    (han, latin), (own_han, own_latin) = _scripts(name), _scripts(patient_name)
    if han and own_han:
        is_same = all(
            a == b or a in _HIDDEN or b in _HIDDEN for a, b in zip(han, own_han, strict=False)
        )
        return not is_same and han not in own_han
    if latin and own_latin:
        spellings = [each for each in _SPELLINGS.values() if each & own_latin]
        if len(latin) == 1:
            return latin.isdisjoint(own_latin.union(*spellings))
        return not (latin <= own_latin or own_latin <= latin)
    surname, words = (han or own_han)[:1], latin or own_latin
    if surname not in _SPELLINGS or words.isdisjoint(_ROMANISED):
        return False
    return words.isdisjoint(_SPELLINGS[surname])


def _scripts(name: str) -> tuple[str, frozenset[str]]:
    name = narrow(name)
    han = re.search(f"[{HAN}][{HAN}{re.escape(_HIDDEN)}]*", name) if HAS_HAN.search(name) else None
    words = re.findall(r"[a-z]{2,}", re.sub(r"['’]s\b|[-'’]", "", name.casefold()))
    return han[0] if han else "", frozenset(words) - {"mr", "mrs", "ms", "miss"}
