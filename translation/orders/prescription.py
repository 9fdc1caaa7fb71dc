"""A medicine's Chinese, written from its fields."""

import re
from collections.abc import Iterable
from dataclasses import replace

from language.tokens import HAN
from translation.orders.medicine import (
    Action,
    Dates,
    Dose,
    Meal,
    Medicine,
    Period,
    Route,
    Time,
    Unit,
    Wording,
)

# The Chinese of each choice, for forms and sheets too.
ACTIONS = {
    Action.TAKE: "",
    Action.START: "開始使用",
    Action.CONTINUE: "繼續使用",
    Action.RESUME: "恢復使用",
    Action.CHANGE: "改為",
    Action.INCREASE: "增加為",
    Action.DECREASE: "減量為",
    Action.HOLD: "暫停使用",
    Action.STOP: "停用",
}
ROUTES = {
    Route.MOUTH: "口服",
    Route.NASOGASTRIC: "經鼻胃管給藥",
    Route.FEEDING_TUBE: "管灌給藥",
    Route.GASTROSTOMY: "經胃造口給藥",
    Route.UNDER_TONGUE: "舌下含服",
    Route.CHEEK: "含於口頰內",
    Route.GARGLE: "漱口",
    Route.INHALED: "吸入",
    Route.NEBULISED: "噴霧吸入",
    Route.NOSE: "鼻內給藥",
    Route.EYE: "點眼",
    Route.RIGHT_EYE: "點右眼",
    Route.LEFT_EYE: "點左眼",
    Route.BOTH_EYES: "點雙眼",
    Route.EAR: "點耳",
    Route.RIGHT_EAR: "點右耳",
    Route.LEFT_EAR: "點左耳",
    Route.BOTH_EARS: "點雙耳",
    Route.SKIN: "外用",
    Route.PATCH: "貼於皮膚",
    Route.INJECTED: "注射",
    Route.UNDER_SKIN: "皮下注射",
    Route.MUSCLE: "肌肉注射",
    Route.VEIN: "靜脈注射",
    Route.DRIP: "靜脈滴注",
    Route.SPINE: "脊髓腔內注射",
    Route.RECTUM: "由肛門給藥",
    Route.VAGINA: "由陰道給藥",
}
UNITS = {
    Unit.TABLET: "顆",
    Unit.CAPSULE: "顆",
    Unit.PACK: "包",
    Unit.PUFF: "下",
    Unit.SPRAY: "下",
    Unit.DROP: "滴",
    Unit.PATCH: "片",
    Unit.SUPPOSITORY: "顆",
    Unit.VIAL: "瓶",
    Unit.AMPOULE: "支",
    Unit.BOTTLE: "瓶",
    Unit.TEASPOON: "茶匙",
    Unit.TABLESPOON: "湯匙",
    Unit.DOSE: "劑",
    Unit.UNIT: "單位",
} | {unit: unit.value for unit in (Unit.ML, Unit.G, Unit.MG, Unit.MCG, Unit.MEQ, Unit.IU)}
PERIODS = {
    Period.MINUTE: "分鐘",
    Period.HOUR: "小時",
    Period.DAY: "日",
    Period.WEEK: "週",
    Period.MONTH: "個月",
}
TIMES = {
    Time.MORNING: "早上",
    Time.NOON: "中午",
    Time.AFTERNOON: "下午",
    Time.EVENING: "晚上",
    Time.BEDTIME: "睡前",
}
MEALS = {
    Meal.BEFORE: "飯前",
    Meal.WITH: "隨餐",
    Meal.AFTER: "飯後",
    Meal.EMPTY_STOMACH: "空腹",
    Meal.WITH_OR_WITHOUT: "隨餐或空腹皆可",
}
DATES = {Dates.ODD: "單數日", Dates.EVEN: "雙數日"}
WEEKDAYS = dict(enumerate("一二三四五六日", 1))

_MEAL_AT = {Time.MORNING: "早餐", Time.NOON: "午餐", Time.EVENING: "晚餐"}
_AROUND = {Meal.BEFORE: "前", Meal.AFTER: "後", Meal.WITH: "時"}
_COUNTS = dict(enumerate("一兩三四五六", 1))
_NEW_DOSE = (Action.CHANGE, Action.INCREASE, Action.DECREASE)
_NUMBER_THEN_UNIT = re.compile(r"(?<=\d)(?=[A-Za-zμ])")
_GAP_BESIDE_CHINESE = re.compile(f" +(?=[{HAN}，。；：、（）])|(?<=[{HAN}，。；：、（）]) +")


def write_medicines(medicines: Iterable[Medicine]) -> str:
    return "".join(map(write_medicine, medicines))


def write_medicine(medicine: Medicine) -> str:
    name, directions = write_name(medicine), write_directions(medicine)
    return f"{name}，{directions}。" if directions else f"{name}。"


def write_name(medicine: Medicine) -> str:
    """With the form and strength, and the formulary's Chinese name."""
    name = medicine.name.replace("(", "（").replace(")", "）")
    if medicine.chinese_name and medicine.chinese_name not in name:
        name += f"（{medicine.chinese_name}）"
    return spaced(name, _said(medicine.form), _NUMBER_THEN_UNIT.sub(" ", medicine.strength))


def write_directions(medicine: Medicine) -> str:
    """All but the name, with no full stop."""
    steps = medicine.steps
    is_single = len(medicine.doses) == 1
    doses = "；之後".join(_step(medicine, step) for step in steps)
    action, route = ACTIONS[medicine.action], ROUTES[medicine.route] if medicine.route else ""
    if medicine.action in _NEW_DOSE:
        since, mark, rest = (
            doses.partition("起") if steps and steps[0][0].since else ("", "", doses)
        )
        parts = [since + mark + action + rest if doses else action.removesuffix("為"), route]
    else:
        parts = [action, doses, route] if is_single else [action, route, doses]
    reason = _said(medicine.reason)
    if medicine.as_needed:
        when = "的時候" if reason[-1:].isdigit() else "時"
        parts.append(f"需要時才使用（{reason}{when}）" if reason else "需要時才使用")
    elif reason:
        parts.append(f"用於{reason}" if medicine.is_taken else f"原因：{reason}")
    if medicine.ceiling:
        limit = write_amount(medicine.ceiling.amount, medicine.ceiling.unit)
        parts.append(f"每日最多{limit}{'' if medicine.ceiling.unit else '次'}")
    if is_single:
        parts.append(write_length(medicine.doses[0]))
    if medicine.supply:
        parts.append(f"總量{_said(medicine.supply)}")
    purpose = f"用途：{medicine.purpose}" if medicine.purpose else ""
    unread = "" if medicine.unread in medicine.note.english else medicine.unread
    sentences = [_listed(*parts, unread), _said(medicine.note), purpose]
    return "；".join(filter(None, sentences))


def write_amount(amount: str, unit: Unit | None) -> str:
    return spaced(amount.replace("-", "至"), UNITS[unit] if unit else "")


def write_length(dose: Dose) -> str:
    """Weeks stay weeks, unless the days have since been changed."""
    if dose.days is None:
        return f"共{_said(dose.lasting)}" if dose.lasting else ""
    weeks, odd_days = divmod(dose.days, 7)
    return f"共{weeks}週" if dose.lasting and not odd_days else f"共{dose.days}天"


def write_frequency(dose: Dose) -> str:
    """On which days and how often, without the time of day."""
    days = DATES[dose.dates] if dose.dates else ""
    if dose.weekdays:
        days = "每週" + "、".join(WEEKDAYS[day] for day in dose.weekdays)
        days = days.replace("一、二、三、四、五、六", "一至週六").replace(
            "一、二、三、四、五", "一至週五"
        )
    period = PERIODS[dose.period or Period.DAY]
    often = "單次給藥" if dose.once else ""
    if dose.every == "2" and dose.period == Period.DAY:
        often = "每隔一日一次"
    elif dose.every:
        often = f"每{dose.every.replace('-', '至')}{period}一次"
    elif dose.times and not (days and dose.period == Period.WEEK):
        often = f"每{period.removeprefix('個')}{_COUNTS.get(dose.times, dose.times)}次"
    return "，".join(filter(None, [days, often]))


def write_time(dose: Dose) -> str:
    """The time of day and the meal."""
    hours, odd_minutes = divmod(dose.meal_minutes or 0, 60)
    minutes = f"{dose.meal_minutes}分鐘" if odd_minutes else f"{hours}小時" * bool(hours)
    if dose.meal in _AROUND and not _MEAL_AT.keys().isdisjoint(dose.at):
        around = _AROUND[dose.meal] + minutes
        meals = [_MEAL_AT[at] + around for at in dose.at if at in _MEAL_AT]
        if len(meals) == len(_MEAL_AT):
            meals = ["三餐" + MEALS[dose.meal] + minutes]
        elif dose.meal == Meal.WITH:
            meals[-1] += MEALS[dose.meal]
        return "及".join([*meals, *(TIMES[at] for at in dose.at if at not in _MEAL_AT)])
    times = "及".join(TIMES[at] for at in dose.at)
    meal = MEALS[dose.meal] + minutes if dose.meal else ""
    is_apart = dose.meal in _AROUND and dose.at == (Time.BEDTIME,)
    return f"{meal}及{times}" if is_apart else times + meal


def _step(medicine: Medicine, doses: list[Dose]) -> str:
    if len(medicine.doses) == 1:
        return _dose(medicine, doses[0])
    lengths = [write_length(dose) for dose in doses]
    if len(set(filter(None, lengths))) == 1:  # It holds for the whole step.
        lengths = [""] * (len(doses) - 1) + [max(lengths)]
    written = [_dose(medicine, dose) for dose in doses]
    return _listed(*map(_listed, written, lengths))


def _dose(medicine: Medicine, dose: Dose) -> str:
    amount = write_amount(dose.amount, dose.unit)
    often, time, when = write_frequency(dose), write_time(dose), _said(dose.when)
    is_daily = dose.period == Period.DAY and dose.times == len(dose.at)
    if dose.divided and (dose.weekdays or dose.period in (Period.WEEK, Period.MONTH)):
        # Beside a weekly dose, 每日 could be read as every day.
        shared = f"分{dose.times}次" if dose.times and dose.period == Period.DAY else ""
        often = write_frequency(replace(dose, times=None)) if shared else often
        text = _listed(when, often, f"當天總量{amount}", shared, time)
    elif dose.divided:
        shared = f"分{dose.times}次" if dose.times else often
        text = _listed(f"{when}每日{'總量' * bool(shared)}{amount}", shared, time)
    elif len(medicine.doses) > 1 and amount and (is_daily or not (dose.times or dose.every)):
        # The time stays beside its own amount.
        often = write_frequency(replace(dose, times=None)) or "每日" * is_daily
        each = "各" if len(dose.at) > 1 else "每次" * bool(dose.weekdays)
        timing = when + often + time + each
        text = spaced(timing + "用" * timing[-1:].isdigit(), amount)
    else:
        if is_daily and dose.times == 1 and not (dose.meal or dose.weekdays or dose.dates):
            often, time = ("每晚一次" if Time.EVENING in dose.at else f"每日{time}一次"), ""
        each = "每次" if amount and not dose.once and medicine.is_taken else ""
        parts = [each + amount, often, time]
        if len(medicine.doses) > 1:  # What tells it from the others comes first.
            days = write_frequency(Dose(weekdays=dose.weekdays, dates=dose.dates))
            parts[1] = often.removeprefix(days).lstrip("，")
            text = when + days + _listed(*parts)
        else:
            text = _listed(*parts, when)
    since = f"{_said(dose.since)}起" if dose.since else ""
    return _listed(since + text, f"直到{_said(dose.until)}" if dose.until else "")


def _said(wording: Wording) -> str:
    return wording.chinese or wording.english


def _listed(*parts: str) -> str:
    return "，".join(filter(None, parts))


def spaced(*parts: str) -> str:
    """Joined with a space between Latin words, and none beside Chinese."""
    return _GAP_BESIDE_CHINESE.sub("", " ".join(filter(None, parts)))
