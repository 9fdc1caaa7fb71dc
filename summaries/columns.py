"""What the headings of a table's columns say."""

import re
from collections.abc import Sequence
from enum import Enum

from summaries.characters import narrow


class Column(Enum):
    """Each with what its heading starts with. The first that fits wins."""

    NUMBER = r"(?:no|#|s/?n|seq|item no|項次|項|序號?|編號|次序)\.?$"
    CODE = r"(?:drug |order |nhi )?code\b|(?:藥品|健保|醫令|院內)?代?[碼號]$"
    SUPPLY = (
        r"(?:days?|duration|qty|quantity|total|supply|refills?|disp|dispense)\b|"
        r"(?:給藥|用藥|處方)?[天日]數|日份|總量|數量|總數"
    )
    DOSE = r"(?:dose|dosage|amount|amt|strength|how much)\b|[單一]?次?[劑用]量|次量|每次|含量|規格"
    FREQUENCY = (
        r"(?:freq|frequency|sig|directions?|usage|instructions?|how (?:to|often)|when|schedule|"
        r"timing|morning|noon|evening|bedtime)\b|(?:使用|給藥)?頻[次率]|[用服]法|次數|(?:使用|"
        r"服用)(?:方[法式]|時間)"
    )
    ROUTE = r"(?:route|way|via)\b|(?:給藥|使用)?途徑"
    DRUG = (
        r"(?:drugs?|medications?|medicines?|meds?|rx|generic|brand|trade|product|prescription)\b|"
        r"藥[名品物]|品名|學名|商品名|處方|醫囑|(?:出院)?[用帶]藥"
    )
    ITEM = r"(?:items?|name|tests?|exam|labs?|component|analyte|order)\b|項目|名稱|檢[驗查]"
    OTHER = (
        r"(?:date|time|results?|values?|units?|ref|reference|range|normal|flag|notes?|remarks?|"
        r"comments?|indications?|purpose|reason|status|action|form|clinic|dept|department|doctor|"
        r"physician|provider|location|specimen|organism|findings?|reaction|allergen|severity|"
        r"admission|discharge|start|end|next|last|prn|meals?|session|room)\b|"
        r"日期|時[間段]|結果|數值|單位|參考|正常|備註|說明|用途|適應症|劑型|科別|醫師|診[間別室]|"
        r"檢體|注意|反應"
    )


_PATTERNS = {column: re.compile(column.value) for column in Column}
_MEASURE = re.compile(r"[<>≤≥]? ?\d[\d.,]*(?: ?(?:[HL#%*]|m?c?g|ml|tabs?|caps?)\b.*| ?[#%])?", re.I)


def column_of(heading: str) -> Column | None:
    text = " ".join(narrow(heading).casefold().split()).strip("*:()")
    text = text if text.isascii() else text.replace(" ", "")
    if len(text) > 40 or re.search(r"\d ?(?:m?c?g|ml|#)|: ?\S", text):
        return None
    return next((column for column, words in _PATTERNS.items() if words.match(text)), None)


def is_header(cells: Sequence[str], *, needs: int = 1) -> bool:
    """Whether the cells could head a table, with so many known headings among them."""
    filled = [cell for cell in cells if cell]
    if len(cells) < 2 or any(_MEASURE.fullmatch(cell) or len(cell) > 40 for cell in filled):
        return False
    return sum(column_of(cell) is not None for cell in filled) >= needs


def holds_medicines(headings: Sequence[str], *, is_expected: bool) -> bool:
    columns = set(map(column_of, headings))
    has_directions = bool(columns & {Column.DOSE, Column.FREQUENCY, Column.ROUTE})
    if is_expected:
        return Column.DRUG in columns or (has_directions and Column.ITEM in columns)
    return Column.DRUG in columns and has_directions
