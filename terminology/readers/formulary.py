"""A hospital's formulary: each product's code, names, Chinese name and what it is for."""

import re
from collections.abc import Collection, Iterator

from core.files import File
from core.tables import header_key, is_error_value, read_table, unread_parts
from language.entries import MAX_TERM_LENGTH
from language.slots import SlotClass
from terminology.readers.rows import (
    NO_ENGLISH,
    TOO_MANY_CELLS,
    Item,
    ProductRow,
    Rejected,
    fault_in,
    fault_in_file,
    make_row,
    reject,
    tidy,
)
from terminology.readers.taiwan import product_name

_COLUMNS = {
    "code": ("drug code", "item code", "order code", "代碼", "藥品代碼", "藥品碼", "院內碼",
             "院內代碼", "醫令碼", "醫令代碼", "藥碼"),
    "brand": ("brand name", "trade name", "商品名", "商品名稱", "英文商品名"),
    "name": ("names", "drug", "drug name", "product", "product name", "english", "english name",
             "藥名", "藥品名稱", "英文藥名", "英文品名", "英文名稱", "英文名", "英文"),
    "generic": ("generic name", "ingredient", "學名", "成分", "成分名", "主成分"),
    "chinese": ("chinese name", "中文", "中文名", "中文名稱", "中文藥名", "中文品名", "中文商品名"),
    "purpose": ("indication", "indications", "use", "used for", "what it is for", "用途", "適應症",
                "臨床用途", "作用", "主要用途"),
}  # fmt: skip
_NAMES = ("brand", "name", "generic")
_BY_HEADER = {header_key(each): name for name, more in _COLUMNS.items() for each in (name, *more)}
# An order has its own strength, which may be another than this product's.
_STRENGTH = re.compile(
    r"(?i)[\d.,/]+ ?(?:(?:[毫公微][克絲升撮]|國際單位|單位|m?c?g|ml|iu|[%％])(?:[/／][\w.]+)?|$)"
)


def name_column(keys: Collection[str]) -> str:
    """The column that names the products, if these headers are a formulary's."""
    found = {_BY_HEADER.get(key) for key in keys}
    is_formulary = "purpose" in found or bool(
        found & {"brand", "generic"} and found & {"code", "chinese"}
    )
    return next((name for name in _NAMES if name in found), "") if is_formulary else ""


def read_formulary(file: File, column: str) -> Iterator[Item]:
    left_out = unread_parts(file, _COLUMNS, [column])
    for number, cells, surplus in read_table(file, _COLUMNS, [column], left_out):
        written = " ; ".join(cells[name] for name in _NAMES if not is_error_value(cells[name]))
        names = [product_name(each) for each in re.split(r"[;；|()（）]", written)]
        names = list(dict.fromkeys(name for name in names if re.search("[A-Za-z]{2}", name)))
        chinese = tidy(
            _STRENGTH.sub("", re.sub(r'["“”〝〞][^"“”〝〞]*["“”〝〞]', "", cells["chinese"]))
        )
        purpose = tidy(cells["purpose"])[:MAX_TERM_LENGTH]
        english = next(iter(names), "")
        fault = (TOO_MANY_CELLS if surplus else "") or ("" if names else NO_ENGLISH)
        fault = (
            fault or fault_in(english, SlotClass.DRUG, chinese) or fault_in_file(english, chinese)
        )
        if fault := fault or (fault_in_file(purpose, purpose) if purpose else ""):
            yield reject(file.name, number, english, chinese, fault, malformed=bool(surplus))
            continue
        product = ProductRow(tidy(cells["code"])[:60], tuple(names), chinese, purpose)
        for name in names:
            row = make_row(file.name, number, name, SlotClass.DRUG, "", code=product.code)
            yield row if isinstance(row, Rejected) else row._replace(product=product)
    yield from left_out
