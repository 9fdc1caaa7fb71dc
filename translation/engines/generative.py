"""What the engines that write freely share: ask with a glossary, verify, and perhaps ask again."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from language.flags import Flag, Severity
from language.i18n import gettext as _
from language.lexicon import Lexicon
from language.tagger import Tagger
from translation.engines.base import Engine, EngineError, Health, RefusedError, Request
from translation.engines.glossary import Gloss, attribute, glossary
from translation.engines.verification import CUT_SHORT, fault, tidy, verify
from translation.pieces import Refused, Translation

# Some servers cut a long prompt silently, and a small context holds about 4,000 tokens.
LONGEST_SENTENCE = 1000
# What models read as a change of speaker: <|im_end|>, </s>, <start_of_turn>, [INST].
CONTROL_TOKEN = re.compile(r"<(?=[|｜/A-Za-z])|\[(?=/?[A-Z_]{4,}\])")
_WRAPPED = re.compile(r'```\w*\s*(.*?)\s*```|"([^"]*)"|「([^「」]*)」|“([^“”]*)”', re.DOTALL)
_NOBODYS_SENTENCES = ("He has a fever.", "She had no cough.", "The wound is clean.")


class Reply(NamedTuple):
    text: str
    finished: bool


class GenerativeEngine(Engine):
    is_generative = True
    tries: ClassVar[int] = 1

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    @abstractmethod
    def ask(
        self, request: Request, glosses: Sequence[Gloss], rejected: str, faults: Sequence[Flag]
    ) -> Reply:
        """`rejected` is the last answer to this request, if there was one."""

    @abstractmethod
    def get_ready(self) -> None:
        """Try again even if it was down, and wait for the model to load."""

    def health(self) -> Health:
        """A model that answers, but never with a translation, is not working."""
        tagger, cause = Tagger(self._lexicon), ""
        try:
            self.get_ready()
            for sentence in _NOBODYS_SENTENCES:
                try:
                    self.translate_one(Request(tagger.tag(sentence)))
                    return Health(True, self.model)
                except RefusedError as refusal:
                    cause = cause or refusal.refused.fault.message
        except EngineError as error:
            return Health(False, str(error))
        said = _("It answers, but translated none of three simple sentences. %(fault)s")
        return Health(False, said % {"fault": cause})

    def translate_one(self, request: Request) -> Translation:
        tagged = request.tagged
        if len(tagged.text) > LONGEST_SENTENCE:
            cause = _("The sentence is longer than the limit of %(limit)d characters.")
            raise EngineError(cause % {"limit": LONGEST_SENTENCE})
        glosses = glossary(request, self._lexicon)
        chinese = ""
        faults: list[Flag] = []
        for _try in range(self.tries):
            reply = self.ask(request, glosses, chinese, faults)
            chinese = tidy(_unwrapped(reply.text, tagged.text), glosses)
            if not reply.finished or not chinese:
                faults = [fault(CUT_SHORT)]
                continue
            flags = verify(chinese, tagged, glosses)
            if not (faults := [flag for flag in flags if flag.severity == Severity.ERROR]):
                return Translation(attribute(chinese, glosses, tagged)[0], flags=tuple(flags))
        raise RefusedError(Refused(chinese[: 2 * LONGEST_SENTENCE], faults[0]))


def _unwrapped(answer: str, english: str) -> str:
    wrapped = None if english.lstrip().startswith(('"', "“")) else _WRAPPED.fullmatch(answer)
    return "".join(wrapped.groups("")) if wrapped else answer
