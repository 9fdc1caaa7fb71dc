"""The models that MedSum offers by name, each at a fixed revision."""

from typing import NamedTuple

from language.i18n import gettext_noop


class Offer(NamedTuple):
    name: str
    repository: str
    revision: str
    file: str  # A GGUF file, or "" for the repository's safetensors model.
    gigabytes: float
    licence: str
    origin: str
    note: str


OFFERS = {
    offer.name: offer
    for offer in (
        Offer(
            "hy-mt2-1.8b",
            "tencent/Hy-MT2-1.8B-GGUF",
            "a0c709d9fac510f2c807aa3af52872340dc37a4a",
            "Hy-MT2-1.8B-Q8_0.gguf",
            1.9,
            "Apache-2.0",
            gettext_noop("Tencent, China"),
            gettext_noop(
                "Trained to translate, into Traditional Chinese too, and with a glossary."
            ),
        ),
        Offer(
            "gemma-4-e2b",
            "google/gemma-4-E2B-it-qat-q4_0-gguf",
            "675cff42a74c774d6cb76f76d8eacb49b48c9b93",
            "gemma-4-E2B_q4_0-it.gguf",
            3.3,
            "Apache-2.0",
            gettext_noop("Google, United States"),
            gettext_noop("A general model, for a hospital that may not use one from China."),
        ),
        Offer(
            "granite-4.0-350m",
            "ibm-granite/granite-4.0-350m",
            "bd8a1497065c0d6ba1ef19af6b0d2b14bacf71c2",
            "",
            0.7,
            "Apache-2.0",
            gettext_noop("IBM, United States"),
            gettext_noop("Too small to translate. It only tries out the download and the trial."),
        ),
    )
}
DEFAULT = "hy-mt2-1.8b"


def find_offer(name: str) -> Offer | None:
    wanted = name.lower()
    return next((it for it in OFFERS.values() if wanted in (it.name, it.repository.lower())), None)
