"""Checks that a relative's history stays the relative's, and the patient's the patient's."""

import re
from collections.abc import Hashable, Iterator

from language.flags import Flag, Span
from language.i18n import gettext_noop
from language.slots import SlotClass
from translation.checks.clauses import clause_at
from translation.checks.comparison import Comparison, Half
from translation.checks.senses import Cue, Language, Sense, Topic
from translation.checks.text import english
from translation.checks.topic_check import TopicCheck

RELATIVE = Topic(
    Sense(
        "grandfather",
        "grand(?:father|pa)s?",
        "外?祖父(?!母)|爺爺|外公|阿公",
        "grandparents?",
        "祖父母",
    ),
    Sense(
        "grandmother", "grand(?:mother|ma)s?", "外?祖母|奶奶|外婆|阿嬤", "grandparents?", "祖父母"
    ),
    Sense("father", "father|(?-i:[Dd]ad)", "父親|爸爸|[其案]父(?!母)", r"parents?|paternal", "父"),
    Sense("mother", "mother|mom", "母親|媽媽|其母|案母", r"parents?|maternal", "母|產婦"),
    Sense("parents", "parents", "(?<!祖)父母|雙親", "parent|father|mother|family", "家長|爸媽"),
    Sense("brother", "brothers?", "哥哥|弟弟|兄弟(?![姊姐])|兄長", "siblings?", "[兄弟哥]|手足"),
    Sense("sister", "sisters?", "姊姊|姐姐|妹妹|(?<!兄弟)[姊姐]妹", "siblings?", "[姊姐妹]|手足"),
    Sense("son", "sons?", "兒子", r"child\w*|boys?", "[長次么獨其]子|子女"),
    Sense("daughter", "daughters?", "女兒", r"child\w*|girls?", "[長次么獨其]女|子女|媳"),
    Sense("husband", "husband", "丈夫", "spouse|partner", "先生|配偶|夫|老公"),
    Sense("wife", "wife", "妻子|太太", "spouse|partner|lady|woman|Mrs", "妻|配偶|老婆"),
    Sense("uncle", "uncles?", "[叔伯舅]父|叔叔|舅舅", chinese_loose="[叔伯舅]|[姑姨]丈"),
    Sense("aunt", "aunts?", "阿姨|姑姑|[姑姨][媽母]", chinese_loose="[姑姨嬸]|[伯舅][母媽]"),
    Sense("cousin", "cousins?", "[堂表][兄弟姊姐妹哥親]+"),
    Sense(
        "family",
        r"family (?:history|hx)|(?-i:FHx?)",
        "家族病?史",
        r"famil\w+|hereditary|relatives?",
        "家[族人屬中]|親[屬戚]",
    ),
)
_PATIENT = {
    Language.ENGLISH: english(r"s?he|(?:the |this )?patient(?!'s)|(?:him|her)self"),
    Language.CHINESE: re.compile(
        r"(?:(?<!其)[他她]|病人|病患|患者)(?![們的]"
        r"|[父母爸媽哥弟姊姐妹兒女太妻丈先家祖外叔伯舅阿姑兄])|本人|本身"
    ),
}
_ONLY_REPORTS = re.compile(
    r"according to|\bby\b|\bper\b|said|stated|noticed|found|brought|told|根據|據|表示|發現|陪|帶"
    r"|送|由",
    re.IGNORECASE,
)
_WRONG_PERSON = gettext_noop(
    "In the English, “%(finding)s” is about “%(english)s”. "
    "In the Chinese it is about “%(chinese)s”."
)


class RelativeCheck(TopicCheck):
    id = "relative"
    name = gettext_noop("Whose history")
    topics = (RELATIVE,)
    owner_classes = frozenset({SlotClass.DIAGNOSIS})

    def run(self, pair: Comparison) -> Iterator[Flag]:
        yield from list(super().run(pair)) or self._wrong_person(pair)

    def _wrong_person(self, pair: Comparison) -> Iterator[Flag]:
        ours, theirs = _people(pair.english), _people(pair.chinese)
        if not any(cue.value != "patient" for cue in ours):
            return
        for anchor in pair.anchors:
            if anchor.slot_class in (SlotClass.DIAGNOSIS, SlotClass.SURGERY) and anchor.target:
                source = _subjects(pair.english, ours, anchor.source)
                target = _subjects(pair.chinese, theirs, anchor.target)
                if source and target and not _values(source) & _values(target):
                    finding = pair.english.quote(anchor.source)
                    spans = source[-1].span, target[-1].span
                    yield self.flag(pair, _WRONG_PERSON, *spans, finding=finding)


def _people(half: Half) -> list[Cue]:
    patient = (Cue(*m.span(), "patient") for m in _PATIENT[half.language].finditer(half.text))
    relatives = RELATIVE.firm(half.text, half.language)
    if half.language is Language.CHINESE:
        relatives += RELATIVE.loose(half.text, half.language)
    return sorted([*patient, *relatives], key=lambda cue: cue.span)


def _subjects(half: Half, people: list[Cue], finding: Span) -> list[Cue]:
    """The people of the finding's clause, or else of the nearest clause before it that has any."""
    start, end = clause_at(half.text, finding, half.language)
    named = [cue for cue in people if start <= cue.start < end]
    if not named and (earlier := [cue for cue in people if cue.end <= start]):
        start, end = clause_at(half.text, earlier[-1].span, half.language)
        named = [cue for cue in earlier if cue.start >= start]
    relatives = [cue for cue in named if cue.value != "patient"]
    if relatives and _ONLY_REPORTS.search(half.text, start, end):
        return []
    return named


def _values(people: list[Cue]) -> set[Hashable]:
    """Which relative it is has been compared already."""
    return {cue.value == "patient" for cue in people}
