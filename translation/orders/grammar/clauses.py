"""Puts a verb and all that is bound to it into Chinese order."""

import re
from collections import defaultdict

from translation.orders.grammar.phrase import Phrase, joined

PLEASE = "請"
_SHORT = 7  # Characters of a verb and its object that may stand inside "每日…一次".
_FREQUENCY = re.compile(r"(.*?每.*?)((?:至少|最多)?[一兩二三四五六七八九十數\d至或]+次)").fullmatch
_LIMIT_FIRST = re.compile("^(至少|最多)(每[日週月年晚])")
_STANDS_FIRST = re.compile("之後|這段|.*(?:起|.{4}時|期間)$").match
_NEEDS_NO_AT = re.compile("每|在|隨餐|一開始|空腹").match


def clause_text(phrase: Phrase) -> str:
    if not phrase.roles:
        return phrase.text
    bound: dict[str, list[str]] = defaultdict(list)
    for name, value in phrase.roles:
        bound[name].append(value)
    is_negative = bool(bound["neg"])
    front = [*bound["topic"], *bound["cond"], *bound["even"]]
    # "In a week" is when to come back, but the time within which a thing happens or is banned.
    is_within = is_negative or bound["happens"] or "最多" in phrase.text
    for span in bound["ahead"]:
        bound["within" if is_within else "date"].append(span + ("內" if is_within else "後"))
    core, tails = _core(phrase.text, bound, is_negative)
    time = joined([*bound["date"], *bound["time"], *bound["within"]])
    if time and not is_negative and bound["often"][:1] in (["每日"], ["每天"]):
        time = bound["often"].pop(0) + time
    mood = "".join(bound["mood"][-1:])
    if is_negative:
        limits = [span + "內" for span in bound["span"]]
        limits += [end.replace("已", "") + "前" for end in bound["until"]]
        limits += [f"未{act}前" for act in bound["without"]]
        if (
            "超過" in core or "以上" in core
        ):  # A ceiling holds for each day, not against taking it daily.
            limits += bound.pop("often", [])
        if "儘量" in bound["soon"]:
            bound["soon"].remove("儘量")
            mood += "儘量"
        opening = [time, *limits, "也" * bool(bound["even"]), mood, *bound["neg"]]
    elif mood and not bound["happens"] and time and not _STANDS_FIRST(time):
        opening = ["也" * bool(bound["even"]), mood, "" if _NEEDS_NO_AT(time) else "於", time]
    else:
        opening = [time, "也" * bool(bound["even"]), mood]
    before = [each for name in ("only", "often", "soon", "how", "where") for each in bound[name]]
    subject = bound["subject"]
    if bound["happens"] and bound["time"] and subject not in (["他"], ["她"]):
        opening, subject = [*subject, *opening[1:]], [time]
        before += ["仍"] * (core.startswith("持續") and not before)
    main = [*bound["lead"], *subject, *opening, *bound["light"], *before, core]
    if bound["unless"] and is_negative and not front:
        front, main = bound.pop("unless"), ["否則", *main]
    return "，".join([*front, joined(main), *tails, *bound["tail"], *bound["unless"]])


def _core(text: str, bound: dict[str, list[str]], is_negative: bool) -> tuple[str, list[str]]:
    """The verb with the lengths and counts that follow it, and what is said after a comma."""
    after = [*bound["dose"], *bound["long"], *bound["count"]]
    tails = []
    is_short = 0 < len(text) <= _SHORT and not re.search(r"[\d、一兩三半]", text)
    for frequency in bound["freq"]:
        frequency = _LIMIT_FIRST.sub(r"\2\1", frequency)
        parts = _FREQUENCY(frequency)
        if parts and bound["stepwise"] and parts[2] == "一次":
            bound["often"].append(parts[1])
        elif parts and (is_negative or (is_short and not (after or bound["span"]))):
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
