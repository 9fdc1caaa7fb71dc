"""The `llm` engine: ask, verify, and ask once more with the fault named."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

from language.flags import Flag
from language.i18n import gettext as _
from language.lexicon import Lexicon
from translation.engines.base import Engine, EngineError, Health, Request
from translation.engines.glossary import attribute, glossary
from translation.engines.llm import prompt
from translation.engines.llm.client import ChatClient
from translation.engines.verification import CUT_SHORT, fault, find_faults, refusal, tidy
from translation.pieces import Translation

_WRAPPED = re.compile(r'```\w*\s*(.*?)\s*```|"([^"]*)"|「([^「」]*)」|“([^“”]*)”', re.DOTALL)


class LlmEngine(Engine):
    name = "llm"
    wants_similar = True

    def __init__(self, client: ChatClient, lexicon: Lexicon) -> None:
        self._client, self._lexicon = client, lexicon

    @property
    def model(self) -> str:
        return self._client.options.model

    def health(self) -> Health:
        try:
            self._client.check_address()
            self._client.probe()
        except EngineError as error:
            return Health(False, str(error))
        return Health(True, self.model)

    def translate(self, requests: Sequence[Request]) -> list[Translation | EngineError]:
        self._client.check_address()
        with ThreadPoolExecutor(self._client.options.concurrency) as pool:
            # The context carries the reader's language to each thread.
            asked = [pool.submit(copy_context().run, self.answer, each) for each in requests]
        return [future.result() for future in asked]

    def translate_one(self, request: Request) -> Translation:
        tagged = request.tagged
        if len(tagged.text) > prompt.LONGEST_SENTENCE:
            cause = _("The sentence is longer than the limit of %(limit)d characters.")
            raise EngineError(cause % {"limit": prompt.LONGEST_SENTENCE})
        glosses = glossary(request, self._lexicon)
        chinese = ""
        faults: list[Flag] = []
        for _attempt in range(2):
            messages = prompt.messages(request, glosses, chinese, faults)
            reply = self._client.complete(messages, max_tokens=256 + len(tagged.text))
            chinese = tidy(_unwrapped(reply.text, tagged.text), glosses)
            if not reply.finished or not chinese:
                faults = [fault(CUT_SHORT)]
            elif not (faults := find_faults(chinese, tagged, glosses, self._lexicon)):
                return Translation(attribute(chinese, glosses, tagged)[0])
        raise refusal(faults)


def _unwrapped(answer: str, english: str) -> str:
    wrapped = None if english.lstrip().startswith(('"', "“")) else _WRAPPED.fullmatch(answer)
    return "".join(wrapped.groups("")) if wrapped else answer
