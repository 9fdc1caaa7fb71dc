"""The hospital's formulary, for looking up a medicine by its code or any of its names."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from django.db.models import Count, Max

from core.caching import Latest
from terminology.models import Product


class Listed(NamedTuple):
    code: str
    names: tuple[str, ...]
    chinese: str
    purpose: str
    is_approved: bool


Lookup = Callable[[str], Listed | None]

_current: Latest[Lookup] = Latest()


def current_formulary() -> Lookup:
    """Costs one small query."""
    version = Product.objects.aggregate(count=Count("pk"), last=Max("pk"))
    return _current.get((version["count"], version["last"]), _lookup)


def _key(text: str) -> str:
    return " ".join(text.casefold().split())


def _lookup() -> Lookup:
    ranked: dict[str, dict[tuple[bool, int], list[Listed]]] = defaultdict(lambda: defaultdict(list))
    columns = ("code", "names", "chinese", "purpose", "term_import__approved", "term_import_id")
    for code, names, chinese, purpose, approved, batch in Product.objects.values_list(*columns):
        listed = Listed(code, tuple(names), chinese, purpose, approved)
        for key in filter(None, map(_key, (code, *names))):
            ranked[key][approved, batch].append(listed)
    products = {key: _in_common(found[max(found)]) for key, found in ranked.items()}
    return lambda text: products.get(_key(text))


def _in_common(products: Sequence[Listed]) -> Listed:
    """Of several products with one name, such as a tablet and eye drops, only what they share."""
    first = products[0]

    def shared(field: str) -> str:
        values = {getattr(each, field) for each in products}
        return values.pop() if len(values) == 1 else ""

    names = tuple(
        name
        for name in first.names
        if all(_key(name) in map(_key, each.names) for each in products)
    )
    return Listed(shared("code"), names, shared("chinese"), shared("purpose"), first.is_approved)
