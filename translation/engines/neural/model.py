"""Running a Hugging Face sequence-to-sequence model. PyTorch loads on first use."""

import threading
from collections.abc import Sequence
from typing import Any

from language.i18n import gettext as _
from translation.engines.base import EngineError
from translation.engines.outage import Outage

TRADITIONAL_TOKEN = ">>cmn_Hant<<"
_BATCH_SIZE = 16
_BEAMS = 4
_MOST_TOKENS = 200


class Seq2SeqModel:
    def __init__(self, name: str) -> None:
        self.name = name
        self._lock = threading.Lock()
        self._outage = Outage()
        self._loaded: tuple[Any, Any] | None = None

    def forget_outage(self) -> None:
        self._outage.end()

    def translate(self, texts: Sequence[str]) -> list[str | None]:
        """None for a text that is too long, or whose translation is unfinished or has a hole."""
        with self._lock:
            tokenizer, model = self._load()
            if TRADITIONAL_TOKEN in getattr(tokenizer, "supported_language_codes", ()):
                texts = [f"{TRADITIONAL_TOKEN} {text}" for text in texts]
            lengths = [len(tokenizer(text, verbose=False).input_ids) for text in texts]
            fitting = [at for at, length in enumerate(lengths) if length <= _MOST_TOKENS]
            fitting.sort(key=lengths.__getitem__)
            answers: dict[int, str | None] = {}
            for first in range(0, len(fitting), _BATCH_SIZE):
                batch = fitting[first : first + _BATCH_SIZE]
                generated = _generate(tokenizer, model, [texts[at] for at in batch])
                answers.update(zip(batch, generated, strict=True))
            return [answers.get(at) for at in range(len(texts))]

    def _load(self) -> tuple[Any, Any]:
        if self._loaded:
            return self._loaded
        self._outage.check()
        try:
            import torch
            import transformers

            transformers.logging.set_verbosity_error()
            transformers.logging.disable_progress_bar()
            options = {"trust_remote_code": False}
            tokenizer = transformers.AutoTokenizer.from_pretrained(self.name, **options)
            model = transformers.AutoModelForSeq2SeqLM.from_pretrained(self.name, **options)
            self._loaded = tokenizer, model.to("cuda" if torch.cuda.is_available() else "cpu")
        except Exception as error:  # The hub, PyTorch and SentencePiece each have their own.
            cause = _("The model %(model)s could not be loaded: %(cause)s")
            values = {"model": self.name, "cause": str(error).strip().partition("\n")[0][:200]}
            raise self._outage.begin(cause % values) from None
        return self._loaded


def _generate(tokenizer: Any, model: Any, texts: list[str]) -> list[str | None]:
    inputs = tokenizer(texts, return_tensors="pt", padding=True).to(model.device)
    try:
        output = model.generate(
            **inputs,
            num_beams=_BEAMS,
            do_sample=False,
            max_new_tokens=20 + 2 * inputs["input_ids"].shape[1],
            forced_eos_token_id=None,  # It would disguise a translation that was cut off.
        )
    except (RuntimeError, IndexError, ValueError) as error:
        cause = _("The model failed with %(error)s.") % {"error": type(error).__name__}
        raise EngineError(cause) from None
    return [
        tokenizer.decode(row, skip_special_tokens=True)
        if tokenizer.eos_token_id in row[1:] and tokenizer.unk_token_id not in row[1:]
        else None
        for row in output.tolist()
    ]
