"""The prompt that each kind of model was trained on, with our terms as its glossary."""

import re
from collections.abc import Sequence

from language.slots import SlotClass
from translation.engines.generative import CONTROL_TOKEN
from translation.engines.glossary import Gloss

_HY_MT = re.compile("hy-?mt|hunyuan-?mt", re.IGNORECASE)


def prompt_for(model: str, sentence: str, glosses: Sequence[Gloss]) -> str:
    pairs = list(dict.fromkeys((each.english, each.chinese) for each in glosses if _is_sure(each)))
    prompt = (_hy_mt if _HY_MT.search(model) else _general)(sentence, pairs)
    return CONTROL_TOKEN.sub(lambda found: chr(ord(found[0]) + 0xFEE0), prompt)  # Full-width.


def _is_sure(gloss: Gloss) -> bool:
    """A model knows an everyday word's sense better than the dictionary's first entry does."""
    slot = gloss.slot
    is_term = slot and slot.slot_class != SlotClass.PRONOUN and not slot.other_readings
    return gloss.required or bool(is_term and gloss.chinese != gloss.english)


def _hy_mt(sentence: str, pairs: Sequence[tuple[str, str]]) -> str:
    """The wording is the publisher's: the model was trained on exactly this."""
    terms = "".join(f"{english} translates to {chinese}\n" for english, chinese in pairs)
    reference = f"Reference the following translations:\n{terms}\n" if pairs else ""
    only = "must ONLY" if pairs else "should only"
    return (
        f"{reference}Translate the following text into Traditional Chinese. Note that you {only} "
        f"output the translated result without any additional explanation:\n\n{sentence}"
    )


def _general(sentence: str, pairs: Sequence[tuple[str, str]]) -> str:
    terms = "".join(f"{english} = {chinese}\n" for english, chinese in pairs)
    glossary = f"Use these wordings:\n{terms}\n" if pairs else ""
    return (
        "Translate this sentence of a hospital discharge summary into Traditional Chinese as "
        f"written in Taiwan. Answer with the translation alone.\n\n{glossary}Sentence: {sentence}"
    )
