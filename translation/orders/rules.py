"""From a block to its Chinese by rule, and the checks that suit each kind of block."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from language.analysis import Analysis
from language.flags import Flag, Severity
from language.i18n import gettext_noop
from language.slots import TaggedSentence
from language.tagger import Tagger
from summaries.blocks import Block, Kind
from summaries.sections import action_of_title
from summaries.subheadings import is_only_an_action
from translation.checks import check_translation
from translation.orders import boxes
from translation.orders.fields import allergy_flags, date_flags, write_field
from translation.orders.grammar.reading import Reading
from translation.orders.instructions import (
    lost_ban,
    may_be_an_order,
    unread_order,
    write_instruction,
)
from translation.orders.labels import Labels
from translation.orders.medicine import Medicine
from translation.orders.medicines.blocks import MedicineBlocks
from translation.orders.medicines.comparing import changes, faults_of
from translation.orders.medicines.conflicts import Formulary
from translation.orders.medicines.ending import ended_flags
from translation.orders.prescription import write_medicines
from translation.orders.tables import check_row, write_row
from translation.orders.written import Engine, Written
from translation.pieces import Origin, Piece, Translation

UNPLACED = "order_unplaced"
_UNPLACED = gettext_noop(
    "The layout does not show whether “%(words)s” is meant for this line. Check the original."
)
OCCASION = "order_occasion"
_OCCASION = gettext_noop(
    "%(name)s stands under “%(words)s”. Is it for every day, or only when needed?"
)
_SURE, _PARTLY_DRAFTED = 0.95, 0.6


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
        written = self._written(block, analysis, context, section)
        if written and (ended := tuple(ended_flags(written.medicines, context))):
            flags = (*written.translation.flags, *ended)
            return replace(written, translation=replace(written.translation, flags=flags))
        return written

    def _written(
        self, block: Block, analysis: TaggedSentence, context: str, section: str
    ) -> Written | None:
        labels = Labels(self.tagger, self.engine, context)
        reading = Reading(Analysis.of(analysis))
        medicines = MedicineBlocks(labels, self.formulary)
        if block.ticked is False:
            return self._unticked(block, analysis, labels)
        if block.kind == Kind.FIELD:
            pieces = write_field(block, labels)
            flags = [*date_flags(block, labels), *allergy_flags(block, pieces)]
            return _of_pieces(pieces, block.kind, flags)
        if block.kind == Kind.TABLE_ROW:
            return _of_pieces(write_row(block, labels), block.kind, date_flags(block, labels))
        if _has_boxes_inside(block):
            return _of_pieces(boxes.write_boxes(block.text, labels), Kind.BOX)
        if block.kind == Kind.SENTENCE and (signs := boxes.write_signs(block.text, labels)):
            return _of_pieces(signs, block.kind)
        if block.kind == Kind.SENTENCE and (title := _title_of_untaken(block.text)):
            return _of_pieces([Piece(title, Origin.RULE)], block.kind)
        if block.kind == Kind.BOX:
            return write_instruction(reading, Kind.BOX, self.engine)
        if block.kind == Kind.MEDICINE:
            written = medicines.listed(block, reading)
            if written or block.action == "past":
                return written
            return write_instruction(reading, Kind.INSTRUCTION, self.engine)
        if block.kind == Kind.SENTENCE and (section or not may_be_an_order(reading)):
            return None
        return medicines.in_prose(reading) or write_instruction(reading, block.kind, self.engine)

    def doubts(self, block: Block, analysis: TaggedSentence, section: str = "") -> list[Flag]:
        """For an engine's draft of what `write` left: a warning, if it is an order."""
        is_told = block.kind in (Kind.MEDICINE, Kind.INSTRUCTION)
        if not is_told and (section or block.kind != Kind.SENTENCE):
            return []
        return unread_order(Reading(Analysis.of(analysis)), is_told=is_told)

    def check(
        self,
        block: Block,
        analysis: TaggedSentence,
        chinese: str,
        medicines: Sequence[Medicine] = (),
    ) -> list[Flag]:
        """The flags of any block's Chinese, whether drafted or edited."""
        flags = self._compared(block, analysis, chinese, medicines)
        if block.unplaced and block.action != "past":
            flags.append(Flag(UNPLACED, Severity.ERROR, _UNPLACED, {"words": block.unplaced}))
        elif block.occasion:
            flags += [
                Flag(
                    OCCASION, Severity.ERROR, _OCCASION, {"name": it.name, "words": block.occasion}
                )
                for it in medicines
                if it.per_day
            ]
        return [*flags, *lost_ban(block.text, chinese)] if block.kind == Kind.INSTRUCTION else flags

    def _compared(
        self, block: Block, analysis: TaggedSentence, chinese: str, medicines: Sequence[Medicine]
    ) -> list[Flag]:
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
        if _has_boxes_inside(block):
            if boxes.has_boxes(chinese):
                return list(boxes.check_boxes(block.text, chinese))
            return check_translation(self.tagger.tag(boxes.ticked_text(block.text)), chinese)
        if block.kind == Kind.MEDICINE or block.action == "past":
            read = MedicineBlocks(labels).read(block, Reading(Analysis.of(analysis)))
            if block.occasion and medicines and all(each.as_needed for each in medicines):
                read = [replace(each, as_needed=True) for each in read]  # The title allows it.
            return _check_medicines(analysis, chinese, read, medicines)
        return check_translation(analysis, chinese)

    def _unticked(self, block: Block, analysis: TaggedSentence, labels: Labels) -> Written:
        kind = Kind.BOX if block.kind == Kind.SENTENCE else block.kind
        written = self.write(replace(block, ticked=None, kind=kind), analysis, labels.context)
        pieces = list(written.translation.pieces) if written else labels.pieces(block.text)
        return _of_pieces(boxes.as_unticked(pieces), Kind.BOX)


def _title_of_untaken(text: str) -> str:
    """Of a subheading such as "Stop:"."""
    action = action_of_title(text) if text.endswith(":") and is_only_an_action(text) else ""
    return {"stop": "停用的藥物：", "hold": "暫停使用的藥物："}.get(action, "")


def _has_boxes_inside(block: Block) -> bool:
    return not block.cells and boxes.has_boxes(block.text)


def _of_pieces(pieces: list[Piece], kind: Kind, flags: Sequence[Flag] = ()) -> Written:
    is_sure = all(piece.origin in (Origin.RULE, Origin.TERM) for piece in pieces)
    kept = tuple(piece for piece in pieces if piece.text)
    return Written(Translation(kept, (), tuple(flags), _SURE if is_sure else _PARTLY_DRAFTED), kind)


def _check_medicines(
    analysis: TaggedSentence, chinese: str, read: Sequence[Medicine], fields: Sequence[Medicine]
) -> list[Flag]:
    """The fields are compared with the order as read, and the Chinese with the fields."""
    if not fields and any(medicine.unread for medicine in read):
        return check_translation(analysis, chinese)
    flags = [flag for medicine in fields for flag in faults_of(medicine)]
    flags += changes(read, fields) if fields else []
    flags += _new_flags(analysis, chinese, write_medicines(fields or read))
    strengths = {medicine.strength for medicine in read}
    dates = (flag for flag in analysis.flags if "date" in flag.check)
    flags += [flag for flag in dates if strengths.isdisjoint(flag.params.values())]
    return list(dict.fromkeys(flags))


def _new_flags(analysis: TaggedSentence, chinese: str, by_rule: str) -> list[Flag]:
    """The checks are made for prose, so what they say of the rule's own Chinese is left out."""
    if chinese == by_rule:
        return []
    expected = {_what(flag) for flag in check_translation(analysis, by_rule)} if by_rule else set()
    return [flag for flag in check_translation(analysis, chinese) if _what(flag) not in expected]


def _what(flag: Flag) -> tuple[object, ...]:
    return flag.check, flag.template, flag.source_span, tuple(flag.params.items())
