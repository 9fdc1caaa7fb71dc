"""From a block to its Chinese by rule, and the checks that suit each kind of block."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from language.analysis import Analysis
from language.clauses import Mood
from language.flags import Flag
from language.slots import TaggedSentence
from language.tagger import Tagger
from summaries.blocks import Block, Kind
from translation.checks import check_translation
from translation.orders import boxes
from translation.orders.fields import date_flags, write_field
from translation.orders.grammar.reading import Reading
from translation.orders.instructions import Engine, as_translation, may_be_an_order
from translation.orders.labels import Labels
from translation.orders.medicine import Medicine, Wording
from translation.orders.medicines.assembling import with_action
from translation.orders.medicines.comparing import changes, faults_of
from translation.orders.medicines.conflicts import Formulary
from translation.orders.medicines.lines import read_line
from translation.orders.medicines.rows import read_row
from translation.orders.pieces import by_rule
from translation.orders.prescription import write_medicines
from translation.orders.tables import check_row, write_row
from translation.orders.written import Written
from translation.pieces import Origin, Piece, Translation

_SURE, _PARTLY_DRAFTED, _NOT_UNDERSTOOD = 0.95, 0.6, 0.2


@dataclass(frozen=True)
class Rules:
    tagger: Tagger
    # Drafts the phrases that the rules cannot. Checking needs none.
    engine: Engine | None = None
    # Finds a product by its code or one of its names.
    formulary: Formulary | None = None

    def write(
        self, block: Block, analysis: TaggedSentence, context: str = "", section: str = ""
    ) -> Written | None:
        """None for prose, which is an engine's work. `context` is the whole summary.

        A plain sentence is taken for an order only outside any `section`: in the story of a stay,
        "keep NPO" is what was done.
        """
        labels = Labels(self.tagger, self.engine, context)
        reading = Reading(Analysis.of(analysis))
        if block.ticked is False:
            return self._unticked(block, reading, labels)
        if block.kind == Kind.FIELD:
            return _of_pieces(write_field(block, labels), block.kind, date_flags(block, labels))
        if block.kind == Kind.TABLE_ROW:
            return _of_pieces(write_row(block, labels), block.kind, date_flags(block, labels))
        if boxes.has_boxes(block.text) and not block.cells:
            return _of_pieces(boxes.write_boxes(block.text, labels), Kind.BOX)
        if block.kind == Kind.MEDICINE:
            return self._listed(block, reading, labels)
        if block.kind == Kind.BOX:
            return self._instruction(reading, Kind.BOX)
        if block.kind == Kind.INSTRUCTION:
            return self._in_prose(reading, block.kind)
        return (
            None if section or not may_be_an_order(reading) else self._in_prose(reading, block.kind)
        )

    def check(
        self,
        block: Block,
        analysis: TaggedSentence,
        chinese: str,
        medicines: Sequence[Medicine] = (),
    ) -> list[Flag]:
        """The flags of any block's Chinese, whether drafted or edited."""
        labels = Labels(self.tagger)
        if block.ticked is False:
            return list(boxes.check_unticked(chinese))
        if not chinese.strip():
            return check_translation(analysis, chinese)
        if block.kind == Kind.TABLE_ROW:
            return list(dict.fromkeys(check_row(block, chinese, labels)))
        if block.kind == Kind.FIELD:
            drafted = "".join(piece.text for piece in write_field(block, labels))
            return _new_flags(analysis, chinese, drafted) if block.field == "allergies" else []
        if boxes.has_boxes(block.text) and not block.cells:
            if boxes.has_boxes(chinese):
                return list(boxes.check_boxes(block.text, chinese))
            return check_translation(self.tagger.tag(boxes.ticked_text(block.text)), chinese)
        if block.kind == Kind.MEDICINE or block.action == "past":
            return self._check_medicines(block, Analysis.of(analysis), chinese, medicines)
        return check_translation(analysis, chinese)

    def _unticked(self, block: Block, reading: Reading, labels: Labels) -> Written:
        written = self.write(replace(block, ticked=None), reading.analysis, labels.context, "box")
        pieces = list(written.translation.pieces) if written else labels.pieces(block.text)
        return _of_pieces(boxes.as_unticked(pieces), Kind.BOX)

    def _read_medicines(self, block: Block, reading: Reading, labels: Labels) -> list[Medicine]:
        if block.cells:
            medicine, code = read_row(block.cells, block.columns, labels.read)
            medicines = [self._from_formulary(medicine, code)]
        else:
            medicines = [self._from_formulary(each) for each in read_line(reading, is_listed=True)]
        return [with_action(medicine, block.action) for medicine in medicines]

    def _from_formulary(self, medicine: Medicine, code: str = "") -> Medicine:
        keys = [code, medicine.name, medicine.name.partition("(")[0].strip()]
        find = self.formulary or (lambda key: None)
        product = next(filter(None, map(find, filter(None, keys))), None)
        if product is None:
            return medicine
        name = product.names[0] if medicine.name == code and product.names else medicine.name
        chinese = product.chinese or medicine.chinese_name
        return replace(
            medicine, name=name, code=product.code, chinese_name=chinese, purpose=product.purpose
        )

    def _listed(self, block: Block, reading: Reading, labels: Labels) -> Written | None:
        medicines = self._read_medicines(block, reading, labels)
        is_understood = medicines and not any(medicine.unread for medicine in medicines)
        if block.action == "past":  # Nothing here is for the family to take.
            if not is_understood and not block.cells:
                return None
            return Written(_of_medicines(medicines, reading).translation, Kind.SENTENCE)
        is_dosed = any("AMOUNT" in cell or "FREQ" in cell for cell in reading.chart.values())
        if not (block.cells or is_dosed):
            if not is_understood:
                return self._instruction(reading, Kind.INSTRUCTION)
            if any(medicine.is_taken and "勿" in medicine.note.chinese for medicine in medicines):
                return Written(_of_medicines(medicines, reading).translation, Kind.INSTRUCTION)
        if not medicines:
            return self._instruction(reading, Kind.INSTRUCTION)
        return _of_medicines([self._with_drafted_note(each) for each in medicines], reading)

    def _with_drafted_note(self, medicine: Medicine) -> Medicine:
        """Words that were not understood stay an error, but an engine's draft saves typing."""
        if not (self.engine and medicine.unread and any(dose.amount for dose in medicine.doses)):
            return medicine
        if not re.search("[a-z]{3}", medicine.unread):
            return medicine
        drafted = self.engine(medicine.unread).text.rstrip("。")
        english = "; ".join(filter(None, [medicine.note.english, medicine.unread]))
        chinese = "；".join(filter(None, [medicine.note.chinese, drafted]))
        return replace(medicine, note=Wording(english, chinese))

    def _in_prose(self, reading: Reading, kind: Kind) -> Written | None:
        """A sentence is a medicine if it says how much of what to take, and when."""
        medicines = [self._from_formulary(each) for each in read_line(reading, is_listed=False)]
        is_medicine = bool(medicines) and all(_is_an_order(each, reading) for each in medicines)
        if is_medicine and not any(medicine.unread for medicine in medicines):
            return _of_medicines(medicines, reading)
        is_a_line = is_medicine and reading.analysis.text.startswith(medicines[0].name)
        if is_a_line and len(medicines) == 1 and not reading.whole("SENTENCE"):
            return _of_medicines([self._with_drafted_note(medicines[0])], reading)
        return self._instruction(reading, kind)

    def _instruction(self, reading: Reading, kind: Kind) -> Written | None:
        phrase = (
            reading.whole("LABEL", "SENTENCE") if kind == Kind.BOX else reading.whole("SENTENCE")
        )
        is_order = kind == Kind.INSTRUCTION or reading.analysis.mood != Mood.STATEMENT
        if phrase is None and self.engine and is_order:
            phrase = reading.with_guesses("SENTENCE")
        if phrase is None or (kind == Kind.SENTENCE and not phrase.has("order", "permits")):
            return None
        translation = as_translation(reading, phrase, self.engine)
        return Written(translation, Kind.INSTRUCTION if kind == Kind.SENTENCE else kind)

    def _check_medicines(
        self, block: Block, analysis: Analysis, chinese: str, medicines: Sequence[Medicine]
    ) -> list[Flag]:
        read = self._read_medicines(block, Reading(analysis), Labels(self.tagger))
        if not medicines and any(medicine.unread for medicine in read):
            return check_translation(analysis, chinese)
        flags = [flag for medicine in medicines for flag in faults_of(medicine)]
        flags += changes(read, medicines) if medicines else []
        flags += _new_flags(analysis, chinese, write_medicines(medicines or read))
        flags += [flag for flag in analysis.flags if "date" in flag.check]
        return list(dict.fromkeys(flags))


def _is_an_order(medicine: Medicine, reading: Reading) -> bool:
    doses = medicine.doses
    is_timed = medicine.as_needed or any(
        dose.times or dose.every or dose.at or dose.meal or dose.weekdays or dose.dates or dose.once
        for dose in doses
    )
    is_shorthand = reading.analysis.text.startswith(medicine.name) and bool(
        medicine.route or medicine.strength
    )
    has_amount = any(dose.amount and dose.unit for dose in doses)
    is_od = medicine.unread == "OD"
    return (has_amount or is_shorthand) and (is_timed or is_od or len(doses) > 1)


def _of_medicines(medicines: Sequence[Medicine], reading: Reading) -> Written:
    confidence = _NOT_UNDERSTOOD if any(medicine.unread for medicine in medicines) else _SURE
    translation = by_rule(write_medicines(medicines), reading.analysis, confidence)
    return Written(translation, Kind.MEDICINE, tuple(medicines))


def _of_pieces(pieces: list[Piece], kind: Kind, flags: Sequence[Flag] = ()) -> Written:
    is_sure = all(piece.origin in (Origin.RULE, Origin.TERM) for piece in pieces)
    kept = tuple(piece for piece in pieces if piece.text)
    return Written(Translation(kept, (), tuple(flags), _SURE if is_sure else _PARTLY_DRAFTED), kind)


def _new_flags(analysis: TaggedSentence, chinese: str, by_rule: str) -> list[Flag]:
    """The checks are made for prose, so what they say of the rule's own Chinese is left out."""
    if chinese == by_rule:
        return []
    expected = {_what(flag) for flag in check_translation(analysis, by_rule)} if by_rule else set()
    return [flag for flag in check_translation(analysis, chinese) if _what(flag) not in expected]


def _what(flag: Flag) -> tuple[object, ...]:
    return flag.check, flag.template, flag.source_span, tuple(flag.params.items())
