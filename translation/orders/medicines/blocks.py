"""A block as its medicines and their Chinese, where it holds any."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from language.flags import Flag, Severity
from language.i18n import gettext_noop
from summaries.blocks import Block, Kind
from translation.orders.grammar.leaves import DICTIONARY_COST
from translation.orders.grammar.reading import Reading, finished
from translation.orders.labels import Labels
from translation.orders.medicine import Medicine, Wording
from translation.orders.medicines.assembling import with_action
from translation.orders.medicines.conflicts import Formulary, find_product
from translation.orders.medicines.lines import read_line
from translation.orders.medicines.rows import read_row
from translation.orders.pieces import by_rule
from translation.orders.prescription import write_medicines
from translation.orders.written import Written

_UNAPPROVED = gettext_noop(
    "The Chinese name and use of %(name)s come from a formulary that nobody has approved."
)
_UNDERSTOOD, _NOT_UNDERSTOOD = 0.95, 0.2
_HAS_WORDS = re.compile("[a-z]{3}").search


@dataclass(frozen=True)
class MedicineBlocks:
    labels: Labels
    formulary: Formulary | None = None

    def read(self, block: Block, reading: Reading) -> list[Medicine]:
        """Of a block that stands in a list or a table of medicines."""
        if block.cells:
            medicines = [read_row(block.cells, block.columns, self.labels.read)]
        else:
            medicines = read_line(reading, is_listed=True)
        return [with_action(medicine, block.action) for medicine in medicines]

    def listed(self, block: Block, reading: Reading) -> Written | None:
        """None for a remark among the medicines, such as "avoid NSAIDs"."""
        medicines = self.read(block, reading)
        is_understood = bool(medicines) and not any(medicine.unread for medicine in medicines)
        if not block.cells and not (is_understood or (medicines and _is_dosed(reading))):
            return None
        if not (block.cells or is_understood) and _is_a_rule_for_dosing(reading):
            return None
        written = self._written(medicines, reading)
        if block.action == "past":  # Nothing here is for the family to take.
            return Written(written.translation, Kind.SENTENCE) if is_understood else None
        is_remark = any(each.is_taken and each.note and not each.as_needed for each in medicines)
        if is_remark and not (block.cells or _is_dosed(reading)):
            return Written(written.translation, Kind.INSTRUCTION)
        return written

    def in_prose(self, reading: Reading) -> Written | None:
        """A sentence is a medicine if it says how much of what to take, and when."""
        medicines = read_line(reading, is_listed=False)
        taken = [medicine for medicine in medicines if medicine.is_taken]
        if not taken or not all(_is_an_order(each, reading) for each in taken):
            return None
        if any(medicine.unread for medicine in medicines):
            is_a_line = len(medicines) == 1 and reading.analysis.text.startswith(medicines[0].name)
            has_unread_dose = re.search(r"\d", medicines[0].unread)
            if not is_a_line or has_unread_dose or reading.whole("SENTENCE"):
                return None
        return self._written(medicines, reading)

    def _written(self, medicines: Sequence[Medicine], reading: Reading) -> Written:
        flags = []
        filled = []
        for medicine in (self._with_drafted_note(each, reading) for each in medicines):
            if product := find_product(self.formulary, medicine.name, medicine.code):
                is_only_code = medicine.name == medicine.code and product.names
                medicine = replace(
                    medicine,
                    name=product.names[0] if is_only_code else medicine.name,
                    code=product.code,
                    chinese_name=product.chinese or medicine.chinese_name,
                    purpose=product.purpose,
                )
                if not product.is_approved and (product.chinese or product.purpose):
                    name = {"name": medicine.name}
                    flags.append(Flag("formulary", Severity.WARNING, _UNAPPROVED, name))
            filled.append(medicine)
        confidence = _NOT_UNDERSTOOD if any(each.unread for each in filled) else _UNDERSTOOD
        translation = by_rule(write_medicines(filled), reading.analysis, confidence)
        return Written(replace(translation, flags=tuple(flags)), Kind.MEDICINE, tuple(filled))

    def _with_drafted_note(self, medicine: Medicine, reading: Reading) -> Medicine:
        """Words that were not understood stay an error, but a draft of them saves typing."""
        if medicine.unread and not medicine.doses and (whole := reading.whole("CLAUSES")):
            return replace(medicine, note=Wording(reading.analysis.text, finished(whole.text)))
        is_dosed = any(dose.amount for dose in medicine.doses)
        if not (self.labels.engine and is_dosed and _HAS_WORDS(medicine.unread)):
            return medicine
        drafted = self.labels.engine(medicine.unread).text.rstrip("。")
        english = "; ".join(filter(None, [medicine.note.english, medicine.unread]))
        chinese = "；".join(filter(None, [medicine.note.chinese, drafted]))
        return replace(medicine, note=Wording(english, chinese))


def _is_dosed(reading: Reading) -> bool:
    is_too_long = not reading.chart
    return is_too_long or any("AMOUNT" in cell or "FREQ" in cell for cell in reading.chart.values())


def _is_a_rule_for_dosing(reading: Reading) -> bool:
    """“Increase it by 2 units every 3 days” is an instruction, if the grammar can read it."""
    whole = reading.whole("SENTENCE")
    return whole is not None and whole.has("stepwise") and whole.cost < DICTIONARY_COST


def _is_an_order(medicine: Medicine, reading: Reading) -> bool:
    doses = medicine.doses
    is_timed = medicine.as_needed or any(
        dose.times or dose.every or dose.at or dose.meal or dose.weekdays or dose.dates or dose.once
        for dose in doses
    )
    starts_with_name = reading.analysis.text.startswith(medicine.name)
    is_shorthand = starts_with_name and bool(medicine.route or medicine.strength)
    has_amount = any(dose.amount and dose.unit for dose in doses)
    may_be_daily = medicine.unread == "OD"
    return (has_amount or is_shorthand) and (is_timed or may_be_daily or len(doses) > 1)
