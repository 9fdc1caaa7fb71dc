"""From the parts of one drug's order to its `Medicine`."""

import re
from collections.abc import Sequence
from dataclasses import replace

from translation.orders.grammar.reading import UNCOUNTED, finished
from translation.orders.medicine import (
    Action,
    Ceiling,
    Dose,
    Medicine,
    Route,
    Time,
    Unit,
    Wording,
)
from translation.orders.medicines.doses import Group, Unclear, doses_of, fields_of, groups_of
from translation.orders.medicines.parts import Part, part
from translation.orders.prescription import UNITS, write_directions

_MOST_PIECES_AFTER_FREQUENCY = 4  # A larger number there is the supply, not a dose.
_SWALLOWED = (Unit.TABLET, Unit.CAPSULE, Unit.PACK, Unit.MG, Unit.G)
_PIECES = (Unit.TABLET, Unit.CAPSULE, Unit.PACK, Unit.PUFF, Unit.SPRAY, Unit.DROP, Unit.PATCH)
_EYES = {Route.RIGHT_EYE, Route.LEFT_EYE, Route.BOTH_EYES}
_NARROWER = {
    Route.INJECTED: {Route.UNDER_SKIN, Route.MUSCLE, Route.VEIN, Route.DRIP, Route.SPINE},
    Route.INHALED: {Route.NEBULISED},
    Route.EYE: _EYES,
    Route.EAR: {Route.RIGHT_EAR, Route.LEFT_EAR, Route.BOTH_EARS},
    Route.SKIN: {*_EYES, Route.PATCH},
}
_STOPS_NOW = re.compile("(?:^|；)(?:現在起?|今[天晚]起)?請(?:暫時|立即)?(暫停|停用)(?:[，；]|$)")
_RESUMES = re.compile("(?:[^；]請|(?:請|可以|應)[^；]+|[^；]可以)恢復使用").search
_IS_NOT_HELD = re.compile("停|今|現在|立即|出院[時後當]|[在回]家").search
_NEEDED_FOR = re.compile("(.*[燒痛癢喘咳吐瀉秘暈眠].*?)時才?(?:使用|服用|用|吃)?").fullmatch
_TWO_DOSES = re.compile(r"\dI?U/[\d.]+I?U").search  # "20U/10U" is no strength.
_REASON_CUE = re.compile(r"(?i)^(?:(?:only|for|if|when|in case of|prn|p\.r\.n\.|as needed) )+")


def assemble(parts: Sequence[Part]) -> Medicine:
    """Raises `Unclear` rather than choose between two readings."""
    parts = _with_strength([each for whole in parts for each in _spelt_out(whole)])
    parts = _with_notes_counted(parts)
    groups = groups_of(parts)
    unread = [each.english for each in parts if each.has("unread")]
    if len(groups) > 1 and _is_a_stray_number(groups[-1]):
        unread.append(groups.pop().parts["amount"].english)
    conditions = [each for each in parts if each.has("conditional", "proviso")]
    is_asked_for = any(each.has("prn") and not each.has("conditional") for each in parts)
    if len(groups) > 1 and conditions and not is_asked_for:
        raise Unclear  # "Then twice a day if well" is not "as needed".
    if conditions and any(each("action") in ("change", "increase", "decrease") for each in parts):
        raise Unclear  # The condition is for the change, not for each dose.
    extras = _extra_doses(groups)
    doses = [dose for dose in doses_of(groups) if dose != Dose()]
    route = _route(parts)
    if route in _EYES and doses and doses[0].unit in _SWALLOWED:
        # With tablets, OD may be "once daily" and OS "per os".
        unread += [each.english for each in parts if each.has("route")]
        route = None
    medicine = Medicine(
        name_of(parts),
        _only(parts, "strength").replace("unit", "U").replace(" ", ""),
        _form(parts),
        route,
        _action(parts),
        tuple(doses),
        as_needed=any(group.has("prn") for group in groups),
        reason=_joined(parts, "reason", "、"),
        ceiling=_ceiling(parts),
        note=_joined([*parts, *extras], "note", "；"),
        supply=_joined(parts, "supply", "、"),
        chinese_name=_only(parts, "term"),
        unread=", ".join(unread),
    )
    if _TWO_DOSES(medicine.strength):
        raise Unclear
    if stopped := _STOPS_NOW.search(medicine.note.chinese):
        medicine = replace(medicine, action=Action.HOLD if stopped[1] == "暫停" else Action.STOP)
    elif medicine.is_taken and _resumes_later(medicine.note.chinese):
        medicine = replace(medicine, action=Action.HOLD)
    if extras and medicine.reason:  # It is why the extra doses are taken.
        note = Wording(
            f"{medicine.note.english} for {medicine.reason.english}",
            f"{medicine.note.chinese}（{medicine.reason.chinese}時）",
        )
        if not parts[-1].has("reason"):
            raise Unclear
        medicine = replace(medicine, reason=Wording(), note=note)
    if not medicine.is_taken and (medicine.as_needed or any(map(_is_occasional, doses))):
        raise Unclear  # "Hold on dialysis days" is no order to stop.
    if len(groups) > 1 and conditions:
        raise Unclear
    return medicine if is_asked_for else _with_threshold(medicine)


def _resumes_later(note: str) -> bool:
    return bool(_RESUMES(note)) and not _IS_NOT_HELD(note)


def _with_notes_counted(parts: list[Part]) -> list[Part]:
    """After "2 tablets", a limit of "8 in 24 hours" is 8 tablets. 8 doses would be twice that."""
    dose = next((each for each in parts if each.has("counted") and each("unit") in _PIECES), None)
    if dose is None:
        return parts
    unit = UNITS[Unit(dose("unit"))]
    counted = []
    for each in parts:
        roles = tuple((name, text.replace(UNCOUNTED, unit)) for name, text in each.phrase.roles)
        counted.append(Part(each.english, each.phrase._replace(roles=roles)))
    return counted


def _with_threshold(medicine: Medicine) -> Medicine:
    """“Once a day if the pulse is over 60” is not left to the patient's need."""
    dose, reason = next(iter(medicine.doses), Dose()), medicine.reason
    is_regular = dose.times in (1, 2) and not dose.when
    if not (medicine.as_needed and is_regular and re.search(r"\d", reason.chinese)):
        return medicine
    when = Wording(f"only if {reason.english}", finished(f"只在{reason.chinese}時使用"))
    return replace(medicine, doses=(replace(dose, when=when),), as_needed=False, reason=Wording())


def _spelt_out(each: Part) -> list[Part]:
    """The "6-8-6 U" of a chart is an amount for each meal, and a fourth is for bedtime."""
    if each.has("chinese") and (need := _NEEDED_FOR(each("note"))):
        return [part(each.english, prn="1", reason=need[1])]
    if not each.has("pattern"):
        return [each]
    times = (Time.MORNING, Time.NOON, Time.EVENING, Time.BEDTIME)
    counted = {"counted": "1"} if each("unit") not in ("mg", "mcg", "g") else {}
    return [
        part(each.english, amount=amount, unit=each("unit"), at=time, **counted)
        for amount, time in zip(each("pattern").split(), times, strict=False)
        if float(amount)
    ]


def name_of(parts: Sequence[Part]) -> str:
    return " ".join(each.english for each in parts if each.has("name", "alias"))


def _with_strength(parts: list[Part]) -> list[Part]:
    """In "5 mg 2#" and "5 mg tablet", the weight is what a tablet holds."""
    amounts = [index for index, each in enumerate(parts) if each.has("amount")]
    if not amounts or any(each.has("strength") for each in parts):
        return parts
    at = amounts[0]
    first = parts[at]
    if not first.has("mass") or first.has("divided", "range", "note", "dosed"):
        return parts
    is_strength = any(each.has("form", "alternating") for each in parts[at + 1 : at + 2])
    if len(amounts) > 1 and not (second := parts[amounts[1]]).has("mass"):
        between = parts[at + 1 : amounts[1]]
        is_small = _number(second("amount")) <= _MOST_PIECES_AFTER_FREQUENCY
        later = parts[amounts[1] :]
        is_timed_again = any(each.has("times", "every", "at", "conditional") for each in later)
        is_led_by_times = all(parts[index - 1].has("at") for index in amounts[1:])
        is_strength |= is_led_by_times and len(between) == 1 and parts[-1].has("counted")
        is_strength |= not any(fields_of(each) or each.has("then") for each in between) or (
            is_small
            and second.has("counted")
            and len(amounts) == 2
            and not is_timed_again
            and not any(each.has("at", "then", "length", "until") for each in between)
        )
    is_stopped = any(each("action") in ("hold", "stop") for each in parts)
    if is_strength or (is_stopped and len(amounts) == 1):
        parts[at] = part(first.english, strength=first("amount") + first("unit"))
    return parts


def _number(text: str) -> float:
    return float(re.split("[-/]", text)[0])


def _is_a_stray_number(group: Group) -> bool:
    return list(group.parts) == ["amount"] and not (group.then or group.get("amount", "unit"))


def _extra_doses(groups: list[Group]) -> list[Part]:
    """Takes out doses that are only as needed, after regular ones. They become a note."""
    if len(groups) < 2 or groups[0].has("prn") or not groups[-1].has("prn"):
        if len(groups) > 1 and not all(
            group.has("prn") == groups[0].has("prn") for group in groups
        ):
            raise Unclear
        return []
    group = groups.pop()
    is_regular = groups[-1].has("often", "at", "when")
    if any(each.has("prn") for each in groups) or not (group.then or is_regular):
        raise Unclear
    directions = write_directions(Medicine("", doses=tuple(doses_of([group]))))
    chinese = ("之後需要時才使用" if group.then else "需要時可另外使用") + f"，{directions}"
    english = " ".join(dict.fromkeys(each.english for each in group.parts.values()))
    return [part(("then " if group.then else "and ") + english, note=chinese.rstrip("，"))]


def _is_occasional(dose: Dose) -> bool:
    return bool(dose.when or dose.weekdays or dose.dates or (dose.at and not dose.times))


def _only(parts: Sequence[Part], role: str) -> str:
    values = {each(role) for each in parts} - {""}
    if len(values) > 1:
        raise Unclear
    return values.pop() if values else ""


def _joined(parts: Sequence[Part], role: str, mark: str) -> Wording:
    found = [each for each in parts if each.has(role)]
    english = [each.english for each in found]
    if role == "reason":
        english = [_REASON_CUE.sub("", text) for text in english]
    return Wording("; ".join(english), mark.join(dict.fromkeys(each(role) for each in found)))


def _form(parts: Sequence[Part]) -> Wording:
    forms = list(dict.fromkeys(each("form") for each in parts if each.has("form")))
    forms = [form for form in forms if not any(form != other and form in other for other in forms)]
    sizes = [f"（{each('size')}）" for each in parts if each.has("size")]
    english = " ".join(each.english for each in parts if each.has("form", "size"))
    return Wording(english, "".join([*forms, *sizes]))


def _route(parts: Sequence[Part]) -> Route | None:
    routes = {Route(each("route")) for each in parts if each.has("route")}
    routes -= {route for route, narrower in _NARROWER.items() if narrower & routes}
    if Route.MOUTH in routes and len(routes) == 2 and routes & {Route.UNDER_TONGUE}:
        routes.remove(Route.MOUTH)
    steps = [index for index, each in enumerate(parts) if each.has("then")]
    changes_later = steps and routes and not any(each.has("route") for each in parts[: steps[0]])
    if len(routes) > 1 or changes_later:
        raise Unclear
    return routes.pop() if routes else None


def _action(parts: Sequence[Part]) -> Action:
    dosed = next((i for i, each in enumerate(parts) if each.has("amount")), len(parts))
    last = [each for each in parts if not each.has("separator")][-1:]
    actions = [each("action") for each in [*parts[:dosed], *last] if each.has("action")]
    for index, each in enumerate(parts):
        if not each.has("verb"):
            continue
        amount = next((later for later in parts[index:] if later.has("amount")), None)
        has_target = each.english.lower().endswith(" to") or (amount and amount.has("target"))
        # "Increase 2 units" may be by, or to.
        is_relative = each("action") in ("increase", "decrease")
        if is_relative and amount and not has_target:
            raise Unclear
        if each("action") == "change" and index and not has_target:
            raise Unclear  # A patch is changed, too.
        if each("action") in ("hold", "stop") and index > dosed:
            raise Unclear
    is_changed = any(each("action") in ("change", "increase", "decrease") for each in parts)
    if "change" in actions and len(set(actions)) == 2:
        actions = [action for action in actions if action != "change"]
    if len(set(actions)) > 1 or (any(each.has("target") for each in parts) and not is_changed):
        raise Unclear
    return Action(actions[0]) if actions else Action.TAKE


def _ceiling(parts: Sequence[Part]) -> Ceiling | None:
    found = [each for each in parts if each.has("ceiling")]
    if len(found) > 1:
        raise Unclear
    unit = found[0]("unit") if found else ""
    return Ceiling(found[0]("ceiling"), Unit(unit) if unit else None) if found else None


def with_action(medicine: Medicine, heading: str) -> Medicine:
    """What the heading above a list says holds, unless the order itself stops the drug."""
    if heading in ("", "past") or not medicine.is_taken:
        return medicine
    action = Action.START if heading == "new" else Action(heading)
    if medicine.action != Action.TAKE and action not in (Action.HOLD, Action.STOP):
        return medicine
    medicine = replace(medicine, action=action)
    if not medicine.is_taken and len(doses := medicine.doses) == 1 and not medicine.strength:
        amount, unit = doses[0].amount, doses[0].unit
        if doses[0] == Dose(amount, unit) and unit in (Unit.MG, Unit.MCG, Unit.G):
            return replace(medicine, strength=amount + unit, doses=())
    return medicine
