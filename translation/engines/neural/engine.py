"""The `neural` engine."""

from collections.abc import Sequence

from language.flags import Flag
from language.lexicon import Lexicon
from translation.engines.base import Request
from translation.engines.generative import GenerativeEngine, Reply
from translation.engines.glossary import Gloss
from translation.engines.neural.process import ModelProcess
from translation.engines.neural.prompts import prompt_for


class NeuralEngine(GenerativeEngine):
    name = "neural"

    def __init__(self, process: ModelProcess, lexicon: Lexicon, model: str) -> None:
        super().__init__(lexicon)
        self.process, self._model = process, model

    @property
    def model(self) -> str:
        return self._model

    def get_ready(self) -> None:
        self.process.load()

    def ask(
        self, request: Request, glosses: Sequence[Gloss], rejected: str, faults: Sequence[Flag]
    ) -> Reply:
        sentence = request.tagged.text
        prompt = prompt_for(f"{self._model} {self.process.options.source}", sentence, glosses)
        return self.process.generate(prompt, sentence, tokens=32 + len(sentence))
