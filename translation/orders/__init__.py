"""Medicines, instructions, tables and fields, written by rule. Nothing here imports Django."""

from translation.orders.medicine import (
    Action,
    Ceiling,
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
from translation.orders.medicines.conflicts import check_medicines
from translation.orders.prescription import write_medicine, write_medicines
from translation.orders.rules import Rules
from translation.orders.written import Written

__all__ = [
    "Action",
    "Ceiling",
    "Dates",
    "Dose",
    "Meal",
    "Medicine",
    "Period",
    "Route",
    "Rules",
    "Time",
    "Unit",
    "Wording",
    "Written",
    "check_medicines",
    "write_medicine",
    "write_medicines",
]
