"""Checks that what the English leaves open is not settled by the Chinese."""

import re
from collections.abc import Iterator

from language.flags import Flag
from language.i18n import gettext_noop
from translation.checks.base import Check
from translation.checks.comparison import Comparison

_ONE_HALF = gettext_noop("The English says “%(english)s”, but the Chinese does not give both.")
_STATED = gettext_noop(
    "The English only looks for “%(english)s”, but “%(chinese)s” says that it is there."
)

_WITH, _WITHOUT = r"(?:with|w/?)", r"(?:without|w/o|wo)"
_JOINED = r"(?:,? (?:and/or|and|or|&)(?: then)? | ?/ ?)"
_BOTH_WAYS = re.compile(
    rf"(?i)\b(?:{_WITH}{_JOINED}{_WITHOUT}|{_WITHOUT}{_JOINED}with|"
    rf"with (\w+){_JOINED}without(?= \1| it\b|[.,]|$))\b"
)
_OF_CONTRAST = re.compile(r"(?i)(?: \S+){0,3} (?:contrast|gadolinium|dye)").match
_NOT, _AND = "(?:[未不無非沒]|空腹|平掃)", "(?:以及|或[是者]?|[及與和跟、/])"
_BOTH_HALVES = re.compile(
    rf"(?:[有併伴含飯餐食]|注射|顯影|增強|對比)\w{{0,5}}{_AND}可?{_NOT}|"
    rf"(?P<verb>\w)\w{{0,7}}{_AND}{_NOT}使?(?P=verb)|"
    rf"(?:空腹|平掃)\w{{0,3}}{_AND}|(?:隨餐|飯後)空腹|空腹(?:隨餐|飯後)|"
    rf"{_NOT}(?P<denied>\w)\w{{0,7}}{_AND}[再有已]?(?P=denied)|{_NOT}\w{{0,7}}{_AND}(?:有|注射|施打|顯影|增強|對比)|"
    rf"前{_AND}?[飯餐]?後|前{_AND}\w{{1,7}}後|(?P<asked>\w)[不沒](?P=asked)|可\w{{1,5}}[，,]?[也亦]?可{_NOT}|"
    r"不受(?:進食|飲食|食物|用餐)|(?:食物?|餐)無關|±"
)
_WHETHER = "有無|有沒有|是否|與否|[不無]論|不管"
_EITHER_WAY = re.compile(_WHETHER)
_EITHER_WAY_OF_CONTRAST = re.compile(rf"(?:{_WHETHER})\w{{0,5}}(?:顯影|對比)|劑與否")

_LOOKED_FOR = re.compile(
    r"(?i)\b(?:(?P<watch>monitor|watch|screen)|observ|surveil|check|recheck|look|search|test|"
    r"assess|evaluat|examin|inspect)\w*"
    r"(?: (?!positive|negative|showed|was|is|and)[\w-]+){0,3}? for "
    r"(?!(?:his|her|their|your|known|this|which)\b)"
    r"(?P<things>.+?)(?=[.;:(]|$|\b(?:but|which|when|while|after|because|since|due|given|as|with|"
    r"in|on|at|during|from|was|were|is|are|had|has|showed|revealed|found|[sS]?he|they|we|it)\b|"
    r"(?:,|\band) \w+ed\b)"
)
_IS_THERE = re.compile(
    r"(?:(?<![沒所含])有(?![無沒關做]|接受|進行)|(?<![但或於])是(?![否為])|出現|發生|發現|罹患|(?:觀察|監測|偵測|檢查|篩檢|檢測)[到出](?![血院現]))"
)
_LEAVES_OPEN = re.compile(rf"{_WHETHER}|[若如未無沒不防免]|一旦|可能|風險|排除|任何")
_LOOKS = re.compile("[監測察注留篩檢查驗尋找評追蹤看視警]|小心|排除")
_IS_THE_CAUSE = re.compile("(?:(?<![原病])因為?|由於)[他她]?$").search
_IS_NO_FINDING = re.compile(r"(?i)\d|(?:risk|hour|day|night|week|month|year)s?$").match
_IS_HERS = re.compile("(?:監測|觀察)[他她]$").search
_CLAUSE = re.compile("[^，。；,;]+")


class BothWaysCheck(Check):
    id = "both_ways"
    name = gettext_noop("With and without")

    def run(self, pair: Comparison) -> Iterator[Flag]:
        english, chinese = pair.english.text, pair.chinese.plain
        for found in _BOTH_WAYS.finditer(english):
            either = _EITHER_WAY_OF_CONTRAST if _OF_CONTRAST(english, found.end()) else _EITHER_WAY
            is_kept = found[0].casefold() in chinese.casefold()
            if not (is_kept or _BOTH_HALVES.search(chinese) or either.search(chinese)):
                yield self.flag(pair, _ONE_HALF, found.span())


class WatchedCheck(Check):
    id = "watched"
    name = gettext_noop("Only watched for")

    def run(self, pair: Comparison) -> Iterator[Flag]:
        english, chinese = pair.english.text, pair.chinese.plain
        for found in _LOOKED_FOR.finditer(english):
            start, end = found.span("things")
            for thing in pair.anchors:
                is_meant = start <= thing.source[0] < end
                if not (is_meant and thing.target) or _IS_NO_FINDING(thing.written):
                    continue
                at, stop = thing.target
                clause = next((it for it in _CLAUSE.finditer(chinese) if it.end() > at), None)
                if clause is None:
                    continue
                before, after = chinese[clause.start() : at], chinese[stop : clause.end()]
                if _is_stated(before, after, is_watched=bool(found["watch"])):
                    yield self.flag(pair, _STATED, thing.source, clause.span())
                    break


def _is_stated(before: str, after: str, *, is_watched: bool) -> bool:
    """By the words on each side of the thing, within its clause."""
    if _LEAVES_OPEN.search(before) or re.search("與否|[時則就即]|風險|可能", after):
        return False
    if is_watched and _IS_THE_CAUSE(before):  # A patient may be evaluated for what she has.
        return True
    if _IS_HERS(before) and not re.search(f"{_WHETHER}|情[形況]|[狀徵跡]", after):
        return True
    verbs = list(_IS_THERE.finditer(before))
    return bool(verbs) and not _LOOKS.search(before, verbs[-1].end())
