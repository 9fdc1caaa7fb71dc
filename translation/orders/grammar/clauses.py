"""Puts a verb and all that is bound to it into Chinese order."""

import re
from collections import defaultdict

from translation.orders.grammar.phrase import Phrase, joined

PLEASE = "請"
_SHORT = 7  # Characters of a verb and its object that may stand inside "每日…一次".
_FREQUENCY = re.compile(r"(.*?每.*?)((?:至少|最多)?[一兩二三四五六七八九十數\d至或]+次)").fullmatch
_LIMIT_FIRST = re.compile("^(至少|最多)(每[日週月年晚])")
_IS_TIME_OF_DAY = re.compile("[早午晚三]餐|[早晚]上|[中下]午|睡前|飯|白天").match
_STANDS_FIRST = re.compile("之後|這段|.*(?:起|.{4}時|期間)$").match
_NEEDS_NO_AT = re.compile("每|在|隨餐|一開始|空腹").match


Bound = dict[str, list[str]]


def clause_text(phrase: Phrase) -> str:
    if not phrase.roles:
        return phrase.text
    bound: Bound = defaultdict(list)
    for name, value in phrase.roles:
        bound[name].append(value)
    is_negative = bool(bound["neg"])
    _settle_times(bound, is_negative)
    core, tails = _core(phrase.text, bound, is_negative)
    opening = _banning(bound, core, tails) if is_negative else _opening(bound)
    if bound["happens"] and bound["time"] and bound["subject"] not in (["他"], ["她"]):
        opening = [opening[0], *bound.pop("subject", []), *opening[1:]]
        bound["soon"] += ["仍"] * (core.startswith("持續") and not bound["soon"])
    before = [each for name in ("only", "often", "soon", "how", "where") for each in bound[name]]
    main = [*bound["lead"], *bound["subject"], *opening, *bound["light"], *before, core]
    front = [*bound["topic"], *bound["cond"], *bound["even"]]
    if bound["unless"] and is_negative and not front:
        front, main = bound.pop("unless"), ["否則", *main]
    return "，".join([*front, joined(main), *tails, *bound["tail"], *bound["unless"]])


def _settle_times(bound: Bound, is_negative: bool) -> None:
    # "In a week" is when to come back, but the time within which a thing happens or is banned.
    is_within = is_negative or (bound["happens"] and bound["mood"] != ["會"])
    for span in bound["ahead"]:
        bound["within" if is_within else "date"].append(span + ("內" if is_within else "後"))
    # The "only" of "only take it at night" limits the time, not the medicine.
    if bound["only"] == ["只"] and not is_negative:
        if bound["cond"]:
            bound["only"] = [f"只在{cond.removeprefix('若')}時" for cond in bound.pop("cond")]
        elif bound["time"] or bound["date"]:
            bound["only"] = ["只在" + joined([*bound.pop("date", []), *bound.pop("time", [])])]
    is_daily = bound["often"][:1] in (["每日"], ["每天"]) and not is_negative
    if is_daily and bound["time"] and _IS_TIME_OF_DAY(bound["time"][0]):
        bound["time"].insert(0, bound["often"].pop(0))


def _time(bound: Bound) -> str:
    return joined([*bound["date"], *bound["time"], *bound["within"]])


def _opening(bound: Bound) -> list[str]:
    """What stands between the subject and the manner: the time, and 請 or the like."""
    time, mood, also = _time(bound), "".join(bound["mood"][-1:]), "也" * bool(bound["even"])
    if mood and time and not (bound["happens"] or _STANDS_FIRST(time)):
        return [also, mood, "" if _NEEDS_NO_AT(time) else "於", time]
    return [time, also, mood]


def _banning(bound: Bound, core: str, tails: list[str]) -> list[str]:
    """The length of a ban comes before it. After the verb, it would be the length of the act."""
    limits = [span + "內" for span in bound["span"]]
    for end in bound["until"]:
        if "沒有" in end:
            tails.append("直到" + end)
        else:
            limits.append(end.replace("已", "") + "前")
    limits += [f"未{act}前" for act in bound["without"]]
    if "超過" in core or "以上" in core:  # A ceiling holds for each day, not against daily use.
        limits += bound.pop("often", [])
    mood = "也" * bool(bound["even"]) + "".join(bound["mood"][-1:])
    if "儘量" in bound["soon"]:
        bound["soon"].remove("儘量")
        mood += "儘量"
    return [_time(bound), *limits, mood, *bound["neg"]]


def _core(text: str, bound: Bound, is_negative: bool) -> tuple[str, list[str]]:
    """The verb with the lengths and counts that follow it, and what is said after a comma."""
    after = [*bound["dose"], *bound["long"], *bound["count"]]
    tails = []
    is_short = 0 < len(text) <= _SHORT and not re.search(r"[\d、一兩三半]", text)
    for frequency in bound["freq"]:
        frequency = _LIMIT_FIRST.sub(r"\2\1", frequency)
        parts = _FREQUENCY(frequency)
        if parts and bound["stepwise"] and parts[2] == "一次":
            bound["often"].append(parts[1])
        elif parts and (
            is_negative or (is_short and not (after or bound["span"] or bound["site"]))
        ):
            bound["often"].append(parts[1])
            after.append(parts[2])
        else:
            tails.append(frequency)
    if not is_negative:
        is_each_time = bound["freq"] and all(map(_is_brief, bound["span"]))
        if is_each_time or not (tails or after or bound["often"] or text[-1:].isdigit()):
            after = [*bound["span"], *after]
        elif all(map(_is_brief, bound["span"])) and not after:
            after = bound["span"]
        else:
            tails += ["持續" + span for span in bound["span"]]
        tails += ["直到" + end for end in bound["until"]]
        tails += ["不要" + act for act in bound["without"]]
    return joined([text, *after]), tails


def _is_brief(span: str) -> bool:
    return span.endswith(("秒", "分鐘", "小時"))
