"""The hospital's sentences, which an app further down supplies, for counting terms in them."""

from collections.abc import Callable, Iterable, Iterator

Provider = Callable[[], Iterable[str]]

_providers: list[Provider] = []


def register(provider: Provider) -> None:
    if provider not in _providers:
        _providers.append(provider)


def sentences() -> Iterator[str]:
    for provider in _providers:
        yield from provider()
