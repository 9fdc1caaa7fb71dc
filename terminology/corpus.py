"""The hospital's sentences, which an app further down supplies, for counting terms in them."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple


class Line(NamedTuple):
    text: str
    patient: int  # The same for all of one patient's sentences.


Provider = Callable[[], Iterable[Line]]

_providers: list[Provider] = []


def register(provider: Provider) -> None:
    if provider not in _providers:
        _providers.append(provider)


def sentences() -> Iterator[Line]:
    for provider in _providers:
        yield from provider()
