"""Units in both languages, on scales that let 0.5 g equal 500 mg and 1 week equal 7 days."""

import re
from fractions import Fraction
from typing import NamedTuple

from translation.checks.text import fold


class Unit(NamedTuple):
    dimension: str
    scale: Fraction = Fraction(1)


# Dimension, scale, English spellings, Chinese spellings.
_TABLE = (
    ("mass", "1000", "kg kgs kgw kilogram kilograms kilo kilos", "公斤 千克"),
    ("mass", "1", "g gm gms gram grams", "公克 克"),
    ("mass", "1e-3", "mg mgs milligram milligrams", "毫克 公絲"),
    ("mass", "1e-6", "mcg ug microgram micrograms", "微克"),
    ("mass", "1e-9", "ng", "奈克"),
    ("mass", "1e-12", "pg", "皮克"),
    ("pound", "1", "lb lbs pound pounds", "磅"),
    ("volume", "1", "l liter liters litre litres", "公升 升"),
    ("volume", "0.1", "dl", "分升 公合"),
    ("volume", "1e-3", "ml cc c.c. c.c milliliter milliliters", "毫升 西西"),
    ("volume", "1e-6", "ul cumm mm3", "微升 立方毫米"),
    ("volume", "1e-15", "fl", "飛升"),
    ("length", "1000", "km kilometer kilometers", "公里"),
    ("length", "1", "m meter meters metre metres", "公尺 米"),
    ("length", "1e-2", "cm centimeter centimeters", "公分 釐米 厘米"),
    ("length", "1e-3", "mm millimeter millimeters", "毫米 公釐 公厘"),
    ("length", "1e-6", "um", "微米"),
    ("area", "1", "m2 m²", "平方公尺 平方米"),
    ("area", "1e-4", "cm2 cm²", "平方公分"),
    ("unit", "1", "u iu unit units", "國際單位 單位 個單位"),
    ("unit", "1e-3", "miu", "毫國際單位"),
    ("unit", "1e-6", "uiu", "微國際單位"),
    ("equivalent", "1", "meq", "毫當量"),
    ("mole", "1e-3", "mmol", "毫莫耳"),
    ("mole", "1e-6", "umol", "微莫耳"),
    ("energy", "1", "kcal calories", "大卡 千卡 卡"),
    ("radiation", "1", "gy", "格雷 葛雷 戈雷"),
    ("radiation", "1e-2", "cgy", "厘格雷"),
    ("mercury", "1", "mmhg", "毫米汞柱"),
    ("water", "1", "cmh2o", "公分水柱"),
    ("percent", "1", "% percent", ""),
    ("degree", "1", "°c 'c ℃ oc ° degree degrees", "度c 度"),
    ("fahrenheit", "1", "°f ℉", ""),
    ("time", "1/3600", "sec secs second seconds", "秒鐘 秒"),
    ("time", "1/60", "min mins minute minutes", "分鐘"),
    ("time", "1", "h hr hrs hour hours", "小時 個小時 鐘頭 個鐘頭"),
    ("time", "24", "d day days d/o", "天 日"),
    ("time", "168", "w wk wks week weeks", "週 周 星期 個星期 禮拜 個禮拜"),
    ("time", "720", "mo mos month months m/o", "個月 月"),
    ("time", "8640", "y yr yrs year years y/o yo y.o.", "年 歲"),
    ("time", "86400", "decade decades", ""),
    ("tablet", "1", "# tab tabs tablet tablets cap caps capsule capsules pill pills", "顆 錠 粒"),
    ("puff", "1", "puff puffs spray sprays", "噴"),
    ("drop", "1", "gtt gtts drop drops", "滴"),
    ("pack", "1", "pack packs pk sachet sachets ppd", "包"),
    ("vial", "1", "amp amps ampule ampules vial vials bottle bottles", "瓶 安瓿"),
    ("spoon", "1", "tsp teaspoon teaspoons", "茶匙"),
    ("spoon", "3", "tbsp tablespoon tablespoons", "湯匙"),
    ("times", "1", "time times", "次"),
)
UNITS = {
    spelling: Unit(dimension, Fraction(scale))
    for dimension, scale, english, chinese in _TABLE
    for spelling in (english + " " + chinese).split()
}
# Chinese needs a measure word where English has none, and a vital sign implies its unit.
OPTIONAL_DIMENSIONS = frozenset(
    {"tablet", "puff", "drop", "pack", "vial", "times", "degree", "mercury"}
)


def _any_of(spellings: list[str]) -> str:
    return "|".join(re.escape(word) for word in sorted(spellings, key=len, reverse=True))


_LATIN = _any_of([word for word in UNITS if not re.match(r"[\u3400-\u9fff]", word)])
_CHINESE = _any_of([word for word in UNITS if re.match(r"[\u3400-\u9fff]", word)])
UNIT = (
    rf"(?i:(?:{_LATIN})(?!(?<=[A-Za-z])[A-Za-z])|(?!升[至到高為]|克[隆雷]|卡[介波]|日[期常]"
    rf"|周[圍邊])(?:{_CHINESE}))"
)


def read_unit(text: str) -> Unit:
    return UNITS[fold(text).lower()]
