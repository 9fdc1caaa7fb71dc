"""A medicine order as a form. Whatever the form does not show is kept as it was read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from annotate.workbench.forms import cleaned
from core.errors import InputError
from translation.drafts.services.changes import checked_text
from translation.orders import (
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
    prescription,
)

_AMOUNT = r"^\d{1,6}(\.\d{1,4})?(-\d{1,6}(\.\d{1,4})?)?$"
_NOT_AN_AMOUNT = {"invalid": _("Write a number such as 1, 0.5 or 1-2.")}
_FREQUENCIES = {
    "QD": Dose(times=1, period=Period.DAY),
    "BID": Dose(times=2, period=Period.DAY),
    "TID": Dose(times=3, period=Period.DAY),
    "QID": Dose(times=4, period=Period.DAY),
    "5 ID": Dose(times=5, period=Period.DAY),
    **{f"Q{hours}H": Dose(every=str(hours), period=Period.HOUR) for hours in (2, 3, 4, 6, 8, 12)},
    "QOD": Dose(every="2", period=Period.DAY),
    "Q3D": Dose(every="3", period=Period.DAY),
    "QW": Dose(times=1, period=Period.WEEK),
    "BIW": Dose(times=2, period=Period.WEEK),
    "TIW": Dose(times=3, period=Period.WEEK),
    "Q2W": Dose(every="2", period=Period.WEEK),
    "QM": Dose(times=1, period=Period.MONTH),
    "STAT": Dose(once=True),
}
_UNUSUAL = ("weekdays", "dates", "meal_minutes", "when", "since", "until", "lasting", "divided")
_AS_READ = "as read"


def _text(label: Any, length: int = 200) -> forms.CharField:
    return forms.CharField(label=label, required=False, max_length=length)


def _amount(label: Any) -> forms.RegexField:
    return forms.RegexField(_AMOUNT, label=label, required=False, error_messages=_NOT_AN_AMOUNT)


def _choice(label: Any, kind: type[StrEnum], names: Mapping[Any, str]) -> forms.TypedChoiceField:
    choices = [("", "—"), *((each.value, name) for each, name in names.items())]
    return forms.TypedChoiceField(
        label=label, choices=choices, coerce=kind, required=False, empty_value=None
    )


def _coded(names: Mapping[Any, str]) -> dict[Any, str]:
    """Each choice as the chart writes it, and as the family will read it."""
    return {each: name if name == each else f"{each} {name}" for each, name in names.items()}


def _frequency_of(dose: Dose) -> dict[str, Any]:
    return {name: getattr(dose, name) for name in ("times", "every", "period", "once")}


class _PartForm(forms.Form):
    """Its fields have the names of the order's own. Of a `Wording`, the Chinese is edited."""

    def __init__(self, data: QueryDict | None, part: Dose | Medicine, prefix: str) -> None:
        values = {name: getattr(part, name) for name in self.base_fields if hasattr(part, name)}
        self.wordings = {name: it for name, it in values.items() if isinstance(it, Wording)}
        shown = {name: it.chinese or it.english for name, it in self.wordings.items()}
        self.own_names = list(values)
        super().__init__(data, initial=values | shown, prefix=prefix, label_suffix="")

    def changes(self) -> dict[str, Any]:
        fields, changes = cleaned(self), {}
        for name in set(self.own_names) & set(self.changed_data):
            value = fields[name]
            if isinstance(value, str) and not isinstance(value, StrEnum):
                value = checked_text(value)
            if name in self.wordings:
                value = Wording(chinese=value)
            changes[name] = tuple(value) if isinstance(value, list) else value
        return changes


class DoseForm(_PartForm):
    amount = _amount(_("Each dose"))
    unit = _choice(_("Unit"), Unit, _coded(prescription.UNITS))
    frequency = forms.ChoiceField(label=_("How often"), required=False)
    at = forms.TypedMultipleChoiceField(
        label=_("Time of day"),
        choices=[(each.value, name) for each, name in prescription.TIMES.items()],
        coerce=Time,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    meal = _choice(_("Meals"), Meal, prescription.MEALS)
    days = forms.IntegerField(label=_("Days"), required=False, min_value=1, max_value=3650)
    weekdays = forms.TypedMultipleChoiceField(
        label=_("Only on these weekdays"),
        choices=list(prescription.WEEKDAYS.items()),
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    dates = _choice(_("Only on these dates"), Dates, prescription.DATES)
    meal_minutes = forms.IntegerField(
        label=_("Minutes from the meal"), required=False, min_value=1, max_value=600
    )
    when = _text(_("Other timing"))
    since = _text(_("Starting"))
    until = _text(_("Until"))
    lasting = _text(_("Other length"))
    divided = forms.BooleanField(label=_("The amount is the whole day's"), required=False)
    then = forms.BooleanField(label=_("Starts when the dose above ends"), required=False)
    remove = forms.BooleanField(label=_("Remove this dose"), required=False)

    def __init__(self, data: QueryDict | None, dose: Dose, prefix: str) -> None:
        super().__init__(data, dose, prefix)
        self.dose, given = dose, _frequency_of(dose)
        self.frequencies = {"": Dose(), **_FREQUENCIES}
        same = (code for code, it in self.frequencies.items() if _frequency_of(it) == given)
        self.initial["frequency"] = next(same, _AS_READ)
        if self.initial["frequency"] == _AS_READ:
            self.frequencies[_AS_READ] = Dose(**given)
        self.fields["frequency"].choices = [  # type: ignore[attr-defined]
            (code, f"{code.replace(_AS_READ, '')} {prescription.write_frequency(it) or '—'}")
            for code, it in self.frequencies.items()
        ]

    @property
    def is_unusual(self) -> bool:
        return any(self.initial[name] for name in _UNUSUAL)

    def result(self) -> Dose | None:
        changes, fields = self.changes(), self.cleaned_data
        dose = replace(self.dose, **changes, **_frequency_of(self.frequencies[fields["frequency"]]))
        if fields["remove"] or replace(dose, then=False) == Dose():
            return None
        if dose.unit and not dose.amount:
            raise InputError(_("Give the amount of each dose, or leave its unit empty too."))
        if dose.at and dose.period == Period.DAY and dose.times not in (None, len(dose.at)):
            raise InputError(_("The times of day do not agree with how often it is given."))
        return dose


class MedicineForm(_PartForm):
    name = forms.CharField(label=_("Medicine"), max_length=200)
    strength = _text(_("Strength"), 60)
    route = _choice(_("Route"), Route, _coded(prescription.ROUTES))
    action = forms.TypedChoiceField(
        label=pgettext_lazy("of a medicine", "Order"),
        choices=[(each.value, name or "使用") for each, name in prescription.ACTIONS.items()],
        coerce=Action,
    )
    as_needed = forms.BooleanField(label=_("Only as needed"), required=False)
    reason = _text(_("Needed for"))
    most = _amount(_("At most in a day"))
    most_unit = _choice(_("Unit"), Unit, _coded(prescription.UNITS))
    note = _text(_("Remark"), 500)
    form = _text(_("Form"))
    chinese_name = _text(_("Chinese name"))
    purpose = _text(_("What it is for"))
    supply = _text(_("Quantity given"))
    unread = _text(_("Not understood. Put it in the fields, and empty this."), 2000)

    def __init__(self, data: QueryDict | None, medicine: Medicine, prefix: str) -> None:
        super().__init__(data, medicine, prefix)
        self.medicine = medicine
        self.fields["most_unit"].choices = [  # type: ignore[attr-defined]
            ("", "次"),
            *self.fields["most_unit"].choices[1:],  # type: ignore[attr-defined]
        ]
        if medicine.ceiling:
            self.initial.update(most=medicine.ceiling.amount, most_unit=medicine.ceiling.unit)

    def result(self, doses: Sequence[Dose]) -> Medicine:
        changes, fields = self.changes(), self.cleaned_data
        if "name" in changes:  # What the formulary said was of the old one.
            changes = {"code": "", "chinese_name": "", "purpose": ""} | changes
        ceiling = Ceiling(fields["most"], fields["most_unit"]) if fields["most"] else None
        return replace(self.medicine, **changes, doses=tuple(doses), ceiling=ceiling)


@dataclass(frozen=True)
class OrderForm:
    """One medicine with its doses, and an empty dose for a further one."""

    medicine: MedicineForm
    doses: list[DoseForm]
    further: DoseForm

    def result(self) -> Medicine:
        return self.medicine.result(
            [dose for form in [*self.doses, self.further] if (dose := form.result())]
        )


def order_forms(medicines: Sequence[Medicine], key: int, data: QueryDict | None) -> list[OrderForm]:
    orders = []
    for index, medicine in enumerate(medicines):
        prefix = f"m{key}-{index}"
        *doses, further = (
            DoseForm(data, dose, f"{prefix}-{number}")
            for number, dose in enumerate([*(medicine.doses or [Dose()]), Dose()])
        )
        doses[0].fields["amount"].widget.attrs["data-focus"] = True
        orders.append(OrderForm(MedicineForm(data, medicine, prefix), doses, further))
    return orders
