"""The OpenAPI schema, arranged for the reference page."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from drf_spectacular.generators import SchemaGenerator

Json = dict[str, Any]


class Field(NamedTuple):
    name: str
    kind: str
    required: bool
    description: str


@cache
def operations() -> list[Json]:
    schema = SchemaGenerator().get_schema(public=True)
    shapes = schema["components"]["schemas"]
    found = []
    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            bodies = operation.get("requestBody", {}).get("content", {})
            successes = {code: a for code, a in operation["responses"].items() if code[0] == "2"}
            [(answer_type, answer)] = next(iter(successes.values()))["content"].items()
            sent = [
                Field(
                    p["name"], _kind(p["schema"]), bool(p.get("required")), p.get("description", "")
                )
                for p in operation.get("parameters", ())
            ]
            if "application/json" in bodies:
                sent += _fields(bodies["application/json"]["schema"], shapes)
            found.append(
                {
                    "id": operation["operationId"],
                    "area": operation["tags"][0],
                    "method": method.upper(),
                    "path": path,
                    "description": operation["description"],
                    "content_types": list(bodies),
                    "sent": sent,
                    "statuses": list(successes),
                    "answer_type": answer_type,
                    "answered": list(_fields(answer["schema"], shapes)),
                }
            )
    return sorted(found, key=lambda operation: operation["area"] != "summaries")


def _kind(shape: Json) -> str:
    kind = " | ".join(shape.get("enum", ())) or shape.get("format") or shape.get("type", "object")
    return f"{kind} | null" if shape.get("nullable") else kind


def _fields(reference: Json, shapes: Json, prefix: str = "") -> Iterator[Field]:
    if "$ref" not in reference:  # A file has no fields.
        return
    shape = shapes[reference["$ref"].rpartition("/")[2]]
    for name, field in shape["properties"].items():
        required = name in shape.get("required", ())
        yield Field(prefix + name, _kind(field), required, field.get("description", ""))
        if "$ref" in field.get("items", ()):
            yield from _fields(field["items"], shapes, f"{prefix}{name}[].")
