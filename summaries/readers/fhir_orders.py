"""A MedicationRequest or MedicationStatement as an order."""

import re
from itertools import pairwise

from summaries.medicines import has_frequency
from summaries.readers.coded import Order, how_often, route_of, span, timing_of
from summaries.readers.fhir_values import (
    Resource,
    concept,
    concepts,
    quantity,
    ratio,
    text,
    texts,
    value_range,
    values,
)

ORDERS = frozenset(["MedicationRequest", "MedicationStatement", "MedicationDispense"])

_ACTIONS = {"stopped": "stop", "cancelled": "stop", "not-taken": "stop", "on-hold": "hold"}
_DAYS = {"mon": "1", "tue": "2", "wed": "3", "thu": "4", "fri": "5", "sat": "6", "sun": "7"}
_ROUTE = re.compile(r"(?i)\b(?:po|p\.o|by mouth|oral(?:ly)?|sc|iv|im|sl|subcut\w*|inhal\w+)\b|口服")
_AS_NEEDED = re.compile(r"(?i)prn|p\.r\.n|as needed|when needed|as required|需要時")
_MEALS = re.compile(r"(?i)meals?|food|breakfast|lunch|dinner|[ap]c\b|[飯餐][前後]")


def order_of(resource: Resource, medication: Resource) -> Order:
    """`medication` is the Medication that it cites, if any."""
    drug = (
        concept(resource, "medicationCodeableConcept")
        or concept(medication, "code")
        or text(resource, "medicationReference.display")
    )
    strengths = [
        re.sub(r"/1(?: |$)", "/", each).rstrip("/")
        for ingredient in values(medication, "ingredient")
        if (each := ratio(ingredient, "strength").replace(":", "/"))
    ]
    if strengths and not re.search(r"\d", drug):
        drug = f"{drug} {' + '.join(strengths)}"
    status, kind = text(resource, "status"), text(resource, "resourceType")
    action = _ACTIONS.get(status, "")
    if text(resource, "doNotPerform").lower() == "true" or (kind, status) == (
        "MedicationStatement",
        "completed",
    ):
        action = "stop"
    dosages = [*values(resource, "dosageInstruction"), *values(resource, "dosage")]
    steps = [_step(dosage) for dosage in dosages] or [Order("")]
    order = steps[0] if len(steps) == 1 else _in_turn(steps, dosages)
    supply = _length(resource, "dispenseRequest.expectedSupplyDuration") or _length(
        resource, "daysSupply"
    )
    has_length = order.days or re.search(
        r"(?i)\b(?:for|x) ?\d+ ?(?:day|week|month)|共\d+天", order.frequency
    )
    notes = [order.note, *texts(resource, "note.text"), *concepts(resource, "statusReason")]
    notes += [f"for {reason}" for reason in concepts(resource, "reasonCode")]
    notes += [f"status: {status}"] if status in ("draft", "unknown", "intended") else []
    return order._replace(
        drug=drug,
        days=order.days if has_length else supply,
        note="; ".join(dict.fromkeys(filter(None, notes))),
        action=action,
    )


def _in_turn(steps: list[Order], dosages: list[Resource]) -> Order:
    """A taper, or different amounts at different times, as one order."""
    parts = [
        " ".join(filter(None, [each.dose, each.frequency, each.days and f"for {each.days}"]))
        for each in steps
    ]
    sequences = [text(dosage, "sequence") for dosage in dosages]
    links = [" and " if first == second else ", then " for first, second in pairwise(sequences)]
    return Order(
        "",
        route=" ".join(dict.fromkeys(filter(None, (step.route for step in steps)))),
        frequency=parts[0]
        + "".join(link + part for link, part in zip(links, parts[1:], strict=True)),
        note="; ".join(dict.fromkeys(filter(None, (step.note for step in steps)))),
    )


def _step(dosage: Resource) -> Order:
    """The dosage's own text, with whatever its fields say that the text does not."""
    written = text(dosage, "text")

    def unsaid(part: str) -> str:
        numbers = re.findall(r"\d+(?:\.\d+)?", part)
        is_said = numbers and set(numbers) <= set(re.findall(r"\d+(?:\.\d+)?", written))
        return "" if is_said and part.split()[-1][:3].casefold() in written.casefold() else part

    reason = concept(dosage, "asNeededCodeableConcept")
    is_as_needed = reason or text(dosage, "asNeededBoolean").lower() == "true"
    frequency = [
        written,
        *_timing(dosage, written),
        "PRN" if is_as_needed and not _AS_NEEDED.search(written) else "",
        f"for {reason}" if reason and reason.casefold() not in written.casefold() else "",
    ]
    ceiling = quantity(dosage, "maxDosePerPeriod.numerator")
    period = _length(dosage, "maxDosePerPeriod.denominator").removeprefix("1 ")
    single = quantity(dosage, "maxDosePerAdministration")
    end = text(dosage, "timing.repeat.boundsPeriod.end")[:10]
    count = text(dosage, "timing.repeat.count")
    notes = [
        unsaid(ceiling) and f"max {ceiling} per {period}",
        single and f"max {single} per dose",
        end and f"until {end}",
        count and f"{count} doses in all",
        quantity(dosage, "doseAndRate.rateQuantity") or ratio(dosage, "doseAndRate.rateRatio"),
        concept(dosage, "site"),
        *concepts(dosage, "additionalInstruction"),
        text(dosage, "patientInstruction"),
    ]
    route = route_of(text(dosage, "route.coding.code"), concept(dosage, "route"))
    return Order(
        "",
        dose=unsaid(
            quantity(dosage, "doseAndRate.doseQuantity")
            or value_range(dosage, "doseAndRate.doseRange")
        ),
        route="" if _ROUTE.search(written) else route,
        frequency=" ".join(filter(None, frequency)),
        days=unsaid(_length(dosage, "timing.repeat.boundsDuration")),
        note="; ".join(each for each in notes if each and each not in written),
    )


def _timing(dosage: Resource, written: str) -> list[str]:
    repeat: Resource = next(values(dosage, "timing.repeat"), {})
    said = text(dosage, "timing.code.text")
    parts = [] if said.casefold() in written.casefold() or has_frequency(written) else [said]
    coded = [timing_of(code) for code in texts(dosage, "timing.code.coding.code")]
    if period := text(repeat, "period"):
        times = "-".join(
            filter(None, [text(repeat, "frequency") or "1", text(repeat, "frequencyMax")])
        )
        period = "-".join(filter(None, [period, text(repeat, "periodMax")]))
        weekdays = "".join(_DAYS.get(day, "") for day in texts(repeat, "dayOfWeek"))
        coded.append(
            f"QW{weekdays}" if weekdays else how_often(times, period, text(repeat, "periodUnit"))
        )
    elif weekdays := "".join(_DAYS.get(day, "") for day in texts(repeat, "dayOfWeek")):
        coded.append(f"QW{weekdays}")
    offset = span(text(repeat, "offset"), "min")
    when = " and ".join(timing_of(code) for code in texts(repeat, "when"))
    when = {"AC": "before meals", "PC": "after meals"}.get(when, when)
    hours = " and ".join(each[:5] for each in texts(repeat, "timeOfDay"))
    for part in [*coded, f"{offset} {when}".strip(), hours and f"at {hours}"]:
        so_far = " ".join([written, *parts])
        is_bare_meal = re.fullmatch("[AP]C|(?:before|after|with) meals", part)
        is_rate = part in coded and not _MEALS.search(part) and part not in ("HS", "PRN")
        is_said = part.casefold() in so_far.casefold() or (is_bare_meal and _MEALS.search(so_far))
        if part and not is_said and not (is_rate and _has_rate(so_far)):
            parts.append(part)
    return parts


def _has_rate(text: str) -> bool:
    return has_frequency(_AS_NEEDED.sub("", re.sub(r"(?i)(?:before|after|with) \w+", "", text)))


def _length(node: Resource, path: str) -> str:
    return span(
        text(node, f"{path}.value"), text(node, f"{path}.code") or text(node, f"{path}.unit")
    )
