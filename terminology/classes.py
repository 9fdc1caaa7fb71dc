"""The classes by name: as pages show them and as files spell them."""

from core.tables import header_key
from language.i18n import gettext as _
from language.slots import CHINESE_CLASS_NAMES, SlotClass

MEDICAL_CLASSES = (
    SlotClass.SURGERY,
    SlotClass.DIAGNOSIS,
    SlotClass.DRUG,
    SlotClass.TEST,
    SlotClass.BODY,
)

_OTHER_NAMES = {
    SlotClass.SURGERY: "surgeries operation procedure treatment 處置 治療 術式 手術處置 手术",
    SlotClass.DIAGNOSIS: "diagnoses disease symptom 疾病 症狀 病名 诊断",
    SlotClass.DRUG: "medication medicine 藥品 用藥 藥名 药物",
    SlotClass.TEST: "exam examination lab 檢查 檢驗檢查 检验",
    SlotClass.BODY: "bodypart anatomy 身體部位 身體 器官 解剖",
    SlotClass.DATE: "time 日期",
    SlotClass.PLACE: "department location 科別 場所",
    SlotClass.FREQUENCY: "頻次 用藥頻率",
    SlotClass.ROUTE: "給藥途徑",
    SlotClass.WORD: "phrase 單字 一般詞彙",
}
_BY_NAME = {
    header_key(name + ending): slot_class
    for slot_class in SlotClass
    for name in (
        slot_class,
        CHINESE_CLASS_NAMES[slot_class],
        *_OTHER_NAMES.get(slot_class, "").split(),
    )
    for ending in ("", "s")
}


def class_named(name: str) -> SlotClass | None:
    return SlotClass.__members__.get(name) or _BY_NAME.get(header_key(name))


def class_label(slot_class: str) -> str:
    labels: dict[str, str] = {
        SlotClass.SURGERY: _("Surgery"),
        SlotClass.DIAGNOSIS: _("Diagnosis"),
        SlotClass.DRUG: _("Drug"),
        SlotClass.TEST: _("Test"),
        SlotClass.BODY: _("Body part"),
        SlotClass.DATE: _("Date or time"),
        SlotClass.PRONOUN: _("Pronoun"),
        SlotClass.NUMBER: _("Number"),
        SlotClass.PLACE: _("Place"),
        SlotClass.FREQUENCY: _("Frequency"),
        SlotClass.ROUTE: _("Route"),
        SlotClass.WORD: _("Dictionary word"),
    }
    return labels[slot_class]


def class_choices() -> list[tuple[str, str]]:
    return [(slot_class.value, class_label(slot_class)) for slot_class in SlotClass]
