"""The `llm` engine: ask a chat server, verify, and ask once more with the fault named."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

from language.flags import Flag
from language.lexicon import Lexicon
from translation.engines.base import EngineError, Request
from translation.engines.generative import GenerativeEngine, Reply
from translation.engines.glossary import Gloss
from translation.engines.llm import prompt
from translation.engines.llm.client import ChatClient
from translation.pieces import Translation


class LlmEngine(GenerativeEngine):
    name = "llm"
    wants_similar = True
    tries = 2

    def __init__(self, client: ChatClient, lexicon: Lexicon) -> None:
        super().__init__(lexicon)
        self._client = client

    @property
    def model(self) -> str:
        return self._client.options.model

    def get_ready(self) -> None:
        self._client.check_address()
        self._client.probe()

    def translate(self, requests: Sequence[Request]) -> list[Translation | EngineError]:
        self._client.check_address()
        with ThreadPoolExecutor(self._client.options.concurrency) as pool:
            # The context carries the reader's language to each thread.
            asked = [pool.submit(copy_context().run, self.answer, each) for each in requests]
        return [future.result() for future in asked]

    def ask(
        self, request: Request, glosses: Sequence[Gloss], rejected: str, faults: Sequence[Flag]
    ) -> Reply:
        messages = prompt.messages(request, glosses, rejected, faults)
        return self._client.complete(messages, max_tokens=256 + len(request.tagged.text))
