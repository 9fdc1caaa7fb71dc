"""FHIR CodeSystems and ValueSets, as JSON or as FHIR Shorthand."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from core.files import File, refuse
from language.i18n import gettext as _
from language.i18n import gettext_noop
from language.slots import SlotClass
from terminology.readers import taiwan
from terminology.readers.rows import (
    NO_ENGLISH,
    ReadOptions,
    Rejected,
    TermRow,
    has_chinese,
    make_row,
    reject,
)

MAX_DEPTH = 30

_TEMPLATE = gettext_noop("Its code is a template or a placeholder, not an abbreviation.")
_DRUG_GROUP = gettext_noop("Its code is that of a group of drugs, not of one drug.")
_SYSTEMS = (
    (re.compile("frequency", re.I), SlotClass.FREQUENCY),
    (re.compile("medication-?path|route", re.I), SlotClass.ROUTE),
    (re.compile("icd.*pcs|procedure", re.I), SlotClass.SURGERY),
    (re.compile("icd", re.I), SlotClass.DIAGNOSIS),
    (re.compile(r"\batc\b|medi?cation", re.I), SlotClass.DRUG),
    (re.compile("loinc", re.I), SlotClass.TEST),
)
_QUOTED = r'"((?:[^"\\]|\\.)*)"'
_FSH_CONCEPT = re.compile(rf'\s*\* +(?:#\S+ +)*#([^\s"]+) +{_QUOTED}(?: +{_QUOTED})?')
_FSH_DESIGNATION = re.compile(
    rf"\s*\* +(?:#\S+ +)*\^designation(?:\[[^\]]*\])?\.value *= *{_QUOTED}"
)


@dataclass
class _Concept:
    number: int
    code: str
    names: list[str]
    definition: str = ""


def read_json_terms(file: File, text: str, options: ReadOptions) -> Iterator[TermRow | Rejected]:
    try:
        resource = json.loads(text)
    except json.JSONDecodeError as error:
        raise refuse(file.name, _("The JSON is not well formed."), error.lineno) from None
    except (RecursionError, ValueError):
        raise _too_deep(file) from None
    kind = resource.get("resourceType") if isinstance(resource, dict) else None
    if kind not in ("CodeSystem", "ValueSet"):
        raise refuse(file.name, _("It is JSON, but not a FHIR CodeSystem or ValueSet."))
    try:
        holders = [resource, *resource.get("compose", {}).get("include", [])]
        holders.append({"concept": resource.get("expansion", {}).get("contains", [])})
        concepts = [
            _Concept(number, str(each.get("code", "")), _names(each))
            for number, each in enumerate(_walk(file, holders, 0), start=1)
        ]
        system = " ".join(
            str(holder.get(key, "")) for holder in holders for key in ("id", "url", "system")
        )
    except (AttributeError, TypeError):
        raise refuse(file.name, _("Its concepts are not laid out as FHIR requires.")) from None
    return _rows(file, str(resource.get("id", "")), system, concepts, options)


def _too_deep(file: File) -> Exception:
    cause = _("Its concepts are nested deeper than the limit of %(depth)d levels.")
    return refuse(file.name, cause % {"depth": MAX_DEPTH})


def _walk(file: File, holders: list[Any], depth: int) -> Iterator[dict[str, Any]]:
    if depth > MAX_DEPTH:
        raise _too_deep(file)
    for holder in holders:
        for concept in holder.get("concept") or holder.get("contains") or ():
            yield concept
            yield from _walk(file, [concept], depth + 1)


def _names(concept: dict[str, Any]) -> list[str]:
    designations = [
        each.get("value")
        for each in concept.get("designation", ())
        if str(each.get("language", "en")).startswith(("en", "zh"))
    ]
    return [name for name in (concept.get("display"), *designations) if isinstance(name, str)]


def read_shorthand_terms(
    file: File, text: str, options: ReadOptions
) -> Iterator[TermRow | Rejected]:
    concepts: list[_Concept] = []
    for number, line in enumerate(text.replace("\xa0", " ").split("\n"), start=1):
        if concept := _FSH_CONCEPT.match(line):
            display, definition = (_unescape(part or "") for part in concept.group(2, 3))
            concepts.append(_Concept(number, concept[1], [display], definition))
        elif concepts and (designation := _FSH_DESIGNATION.match(line)):
            concepts[-1].names.append(_unescape(designation[1]))
    declared = re.findall(r"(?m)^\s*(?:CodeSystem|Id): *(\S+)", text)
    return _rows(file, declared[-1], " ".join(declared), concepts, options)


def _unescape(text: str) -> str:
    return re.sub(r"\\(.)", lambda escape: " " if escape[1] in "nrt" else escape[1], text)


def _rows(
    file: File, source: str, system: str, concepts: Iterable[_Concept], options: ReadOptions
) -> Iterator[TermRow | Rejected]:
    is_payment = "payment" in system.lower()
    slot_class = next((each for name, each in _SYSTEMS if name.search(system)), None)
    slot_class = options.default_class or slot_class or SlotClass.WORD
    for concept in concepts:
        place, code = (file.name, concept.number), concept.code
        chinese = next(filter(has_chinese, concept.names), "")
        english = next((name for name in concept.names if not has_chinese(name)), "")
        if is_payment:  # Its definitions are billing notes.
            yield taiwan.payment_row(*place, code, english, chinese)
            continue
        if slot_class in (SlotClass.FREQUENCY, SlotClass.ROUTE):
            if re.search("[a-z]", code) or code == "XX":
                yield reject(*place, code, chinese, _TEMPLATE)
            else:
                chinese = re.sub(r"[(（][^)）]*[)）]$", "", chinese)
                yield make_row(*place, code, slot_class, chinese, source, code)
            continue
        english = english or ("" if has_chinese(concept.definition) else concept.definition)
        if not english:
            yield reject(*place, "", chinese, NO_ENGLISH)
        elif "atc" in system.lower() and len(code) < 7:
            yield reject(*place, english, chinese, _DRUG_GROUP)
        elif slot_class == SlotClass.DIAGNOSIS:
            yield from taiwan.diagnosis_rows(*place, source, code, english, chinese)
        else:
            yield make_row(*place, english, slot_class, chinese, source, code)
