"""Units of measure. Dose and laboratory units stay as written; the others are translated."""

from language.rules.base import any_of


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {word: chinese for words, chinese in table.items() for word in words.split("|")}


DURATIONS = _spellings(
    {
        "second|seconds|sec|secs": "秒",
        "minute|minutes|min|mins": "分鐘",
        "hour|hours|hr|hrs|h": "小時",
        "day|days": "天",
        "night|nights": "晚",
        "week|weeks|wk|wks": "週",
        "month|months|mo|mos": "個月",
        "year|years|yr|yrs": "年",
    }
)
DOSE_FORMS = _spellings(
    {
        "#|tab|tabs|tablet|tablets|cap|caps|capsule|capsules|pill|pills": "顆",
        "puff|puffs|spray|sprays": "噴",
        "drop|drops|gtt|gtts": "滴",
        "vial|vials|bottle|bottles|bot": "瓶",
        "amp|amps|ampoule|ampoules|ampule|ampules": "安瓿",
        "pack|packs|pk|sachet|sachets": "包",
        "bag|bags": "袋",
        "patch|patches": "片",
        "dose|doses": "劑",
        "unit|units": "單位",
        "teaspoon|teaspoons|tsp": "茶匙",
        "tablespoon|tablespoons|tbsp": "湯匙",
        "milligram|milligrams": "毫克",
        "microgram|micrograms": "微克",
        "milliliter|milliliters|millilitre|millilitres": "毫升",
    }
)
COUNTS = _spellings(
    {
        "time|times|session|sessions|fraction|fractions|episode|episodes": "次",
        "cycle|cycles|course|courses": "個療程",
        "pack-year|pack-years|pack year|pack years": "包年",
    }
)
MEASURES = _spellings(
    {
        "cm|centimeter|centimeters|centimetre|centimetres": "公分",
        "cm2|cm²|cm^2": "平方公分",
        "cm3|cm³|cm^3": "立方公分",
        "millimeter|millimeters|millimetre|millimetres": "公釐",
        "meter|meters|metre|metres": "公尺",
        "km|kilometer|kilometers": "公里",
        "kg|kgs|kgw|kilogram|kilograms": "公斤",
        "gram|grams": "公克",
        "liter|liters|litre|litres": "公升",
        "pound|pounds|lb|lbs": "磅",
        "inch|inches": "英吋",
        "degree|degrees": "度",
        "percent": "%",
        "o'clock": "點鐘",
        "points": "分",
    }
)
KINDS = (("duration", DURATIONS), ("dose", DOSE_FORMS), ("count", COUNTS), ("measure", MEASURES))
TRANSLATED = {word: (chinese, kind) for kind, table in KINDS for word, chinese in table.items()}

_DOSE_UNITS = "mg|g|gm|mcg|ug|μg|ml|cc|c.c.|l|u|iu|miu|mu|meq|mmol|gy|cgy|mci|kcal"
_OTHER_UNITS = (
    "ng|pg|kg|dl|ul|μl|fl|mol|umol|μmol|nmol|pmol|uiu|μiu|uu|ku|mosm|mmhg|mm hg|cmh2o|mmh2o|kpa|"
    "mm|mm2|mm3|um|μm|m2|ms|msec|mv|hz|db|fr|ata|ppm|joules|cells|copies|cfu"
)
DOSE_UNITS = frozenset(_DOSE_UNITS.split("|"))
_PER = (
    "kg|m2|m²|m^2|1.73m2|1.73 m2|1.73m²|1.73 m²|l|dl|ml|ul|μl|mcl|mm3|mm³|cumm|cmm|mol|mmol|g|mg|"
    "hpf|lpf|s|sec|min|minute|h|hr|hour|d|day|24h|24hr|24 h|24 hr|24 hours|wk|week|month|year|"
    "dose|tab|vial|amp"
)
PER = rf"(?: ?/ ?{any_of(_PER.split('|'))}(?![A-Za-z\d]))"
# In "Ca 9.0 Mg 2.1" and "BP 120/80 HR 72" these name the next value.
NOT_A_NAME = r"(?!(?-i:Mg|HR|MS)(?:[ :=]+| of | was )\d)"
# One capital letter is a unit only where no side, vertebra or abbreviation can be meant.
KEPT = (
    rf"{NOT_A_NAME}"
    rf"(?!L(?:'?t\b|[- ]?\d|/R\b| (?:side|arm|leg|knee|hip|hand|foot|eye|ear|breast|lung))"
    rf"|U/[ACOS]\b)"
    rf"{any_of([*DOSE_UNITS, *_OTHER_UNITS.split('|')])}(?![A-Za-z\d])"
)
