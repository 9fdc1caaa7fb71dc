"""FHIR's data types as text."""

from collections.abc import Iterator
from typing import Any

from summaries.readers.coded import amount, named_code

Resource = dict[str, Any]


def values(node: Any, path: str) -> Iterator[Any]:
    """Everything at a dotted path, through lists, skipping what has another shape."""
    if isinstance(node, list):
        for item in node:
            yield from values(item, path)
    elif not path:
        if node is not None:
            yield node
    elif isinstance(node, dict):
        step, _dot, rest = path.partition(".")
        yield from values(node.get(step), rest)


def texts(node: Any, path: str) -> list[str]:
    return [str(value) for value in values(node, path) if not isinstance(value, dict)]


def text(node: Any, path: str) -> str:
    return next(iter(texts(node, path)), "")


def concept(node: Any, path: str = "") -> str:
    prefix = f"{path}." if path else ""
    return (
        text(node, f"{prefix}text")
        or text(node, f"{prefix}coding.display")
        or named_code(text(node, f"{prefix}coding.code"))
    )


def concepts(node: Any, path: str) -> list[str]:
    return list(filter(None, map(concept, values(node, path))))


def quantity(node: Any, path: str) -> str:
    unit = text(node, f"{path}.unit") or text(node, f"{path}.code")
    value = text(node, f"{path}.value")
    return amount(value and text(node, f"{path}.comparator") + value, unit)


def value_range(node: Any, path: str) -> str:
    low, high = quantity(node, f"{path}.low"), quantity(node, f"{path}.high")
    if low and high and low.partition(" ")[2] == high.partition(" ")[2]:
        return f"{low.partition(' ')[0]}-{high}"
    return f"{low} to {high}" if low and high else (low and f">={low}") or (high and f"<={high}")


def ratio(node: Any, path: str) -> str:
    parts = [quantity(node, f"{path}.{part}") for part in ("numerator", "denominator")]
    return ("/" if " " in "".join(parts) else ":").join(parts) if all(parts) else ""


def result(node: Any) -> str:
    """An observation's value, with how it was judged."""
    value = (
        quantity(node, "valueQuantity")
        or concept(node, "valueCodeableConcept")
        or value_range(node, "valueRange")
        or ratio(node, "valueRatio")
        or text(node, "valueInteger")
        or text(node, "valueDateTime")
        or {"true": "(+)", "false": "(-)"}.get(text(node, "valueBoolean").lower(), "")
        or concept(node, "dataAbsentReason")
    )
    judged = concept(node, "interpretation")
    return f"{value} ({judged})".strip() if judged else value
