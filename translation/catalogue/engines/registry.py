"""The engines by name. Each process keeps its own Moses, model and connections between calls."""

from collections.abc import Callable
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext as _

from core.caching import Latest
from core.errors import UserError
from patterns.selectors import current_patterns
from terminology.selectors import current_tagger
from translation.catalogue.engines.models import EngineChoice, OpenModel
from translation.catalogue.live import builtin_engine, lexical_entries
from translation.catalogue.versions import live_version, model_folder
from translation.engines.base import Engine, EngineError, Request
from translation.engines.llm.client import ChatClient, ChatOptions
from translation.engines.llm.engine import LlmEngine
from translation.engines.moses.decoder import MosesDecoder, MosesOptions
from translation.engines.moses.engine import MosesEngine, PlainTextMosesEngine
from translation.engines.neural.download import missing_runtime, model_in
from translation.engines.neural.engine import NeuralEngine
from translation.engines.neural.process import ModelOptions, ModelProcess
from translation.pieces import Translation
from translation.smt.masked.model import SourceModel

BUILTIN, NEURAL = "builtin", "neural"
ENGINE_NAMES = (BUILTIN, "moses", "llm", NEURAL)

_moses: Latest[MosesDecoder] = Latest()
_source_model: Latest[SourceModel] = Latest()
_chat_client: Latest[ChatClient] = Latest()
_neural_model: Latest[ModelProcess] = Latest()


def get_engine(name: str | None = None) -> Engine:
    """The engine named, or else the admin's choice.

    Naming an engine that is not set up is an error. If the admin's choice is not set up in this
    process, it fails on each sentence instead, and the built-in engine drafts.
    """
    if name:
        require_set_up(name)
    elif cause := missing_setup(name := chosen_name()):
        return _Unavailable(name, cause)
    builders: dict[str, Callable[[], Engine]] = {
        BUILTIN: builtin_engine,
        "moses": _moses_engine,
        "llm": _llm_engine,
        NEURAL: _neural_engine,
    }
    return builders[name]()


def chosen_name() -> str:
    return EngineChoice.objects.order_by("pk").values_list("engine", flat=True).last() or BUILTIN


def missing_setup(name: str) -> str:
    """What must be done before this engine can run. Empty if nothing."""
    if name not in ENGINE_NAMES:
        message = _("There is no engine called “%(name)s”. Choose from %(names)s.")
        return message % {"name": name, "names": ", ".join(ENGINE_NAMES)}
    if name == "moses" and not settings.MEDSUM_MOSES_BIN:
        return _("Set MEDSUM_MOSES_BIN to the path of the moses program.")
    if name == "llm" and not (settings.MEDSUM_LLM_URL and settings.MEDSUM_LLM_MODEL):
        return _("Set MEDSUM_LLM_URL, ending in /v1, and MEDSUM_LLM_MODEL.")
    if name == NEURAL:
        try:
            return missing_runtime(_neural_source()[1].lower().endswith(".gguf"))
        except UserError as error:
            return str(error)
    return ""


def neural_model() -> OpenModel | None:
    """The one that was last put to use, or else the one that was last got."""
    chosen = EngineChoice.objects.exclude(model=None).select_related("model").order_by("pk").last()
    return chosen.model if chosen else OpenModel.objects.order_by("tried_at").last()


def new_neural_engine(name: str, source: str) -> NeuralEngine:
    """With a process of its own, which the caller closes."""
    return NeuralEngine(ModelProcess(_model_options(source)), current_tagger().lexicon, name)


def stop_unused_model() -> None:
    """Its process ends with the last reference to it, and gives back its memory."""
    if chosen_name() != NEURAL:
        _neural_model.clear()


def require_set_up(name: str) -> None:
    if cause := missing_setup(name):
        raise UserError(cause)


def _moses_engine() -> Engine:
    binary = settings.MEDSUM_MOSES_BIN
    options = MosesOptions(
        str(Path(binary).absolute()) if "/" in binary else binary,  # It runs in the model's folder.
        settings.MEDSUM_MOSES_SECONDS,
        settings.MEDSUM_MOSES_LOAD_SECONDS,
    )
    lexicon = current_tagger().lexicon
    if settings.MEDSUM_MOSES_INI:
        own = Path(settings.MEDSUM_MOSES_INI).absolute()
        decoder = _moses.get((options, own), lambda: MosesDecoder(options, own))
        return PlainTextMosesEngine(decoder, lexicon, f"{own.parent.name}/{own.name}"[-60:])

    version = live_version()
    folder = model_folder(version)
    patterns = frozenset(lexical_entries(current_patterns()))
    weights = {name: tuple(values) for name, values in version.weights.items()}
    # A change to any of these costs a new process; a change to a class pattern or a term does not.
    decoder = _moses.get(
        (options, version.pk, patterns),
        lambda: MosesDecoder(options, folder / "moses.ini", patterns, weights),
    )
    source_model = _source_model.get(folder, lambda: SourceModel.load(folder))
    return MosesEngine(decoder, source_model, lexicon, version.name)


def _llm_engine() -> Engine:
    options = ChatOptions(
        settings.MEDSUM_LLM_URL,
        settings.MEDSUM_LLM_MODEL,
        settings.MEDSUM_LLM_KEY,
        settings.MEDSUM_LLM_SECONDS,
        settings.MEDSUM_LLM_CONCURRENCY,
        settings.MEDSUM_LLM_ALLOW_OFFSITE,
        settings.MEDSUM_LLM_LOAD_SECONDS,
    )
    client = _chat_client.get(options, lambda: ChatClient(options))
    return LlmEngine(client, current_tagger().lexicon)


def _neural_engine() -> Engine:
    name, source = _neural_source()
    options = _model_options(source)
    process = _neural_model.get(options, lambda: ModelProcess(options))
    engine = NeuralEngine(process, current_tagger().lexicon, name)
    if not settings.MEDSUM_NEURAL_MODEL and (model := neural_model()):
        engine.merit = model.trial["engines"][0]["merit"]
    return engine


def _neural_source() -> tuple[str, str]:
    """The model's name, and where it is loaded from."""
    if given := settings.MEDSUM_NEURAL_MODEL:
        path = Path(given).expanduser()
        return given[-200:], str(model_in(path.absolute())) if path.exists() else given
    model = neural_model()
    if model is None:
        raise UserError(_("Get a model first: under Open models, or with `medsum get_model`."))
    if not model.location.exists():
        cause = _("The model %(name)s is not on this machine. Run `medsum get_model` here.")
        raise UserError(cause % {"name": model.name})
    return model.name, str(model.location)


def _model_options(source: str) -> ModelOptions:
    return ModelOptions(source, settings.MEDSUM_NEURAL_SECONDS, settings.MEDSUM_NEURAL_LOAD_SECONDS)


class _Unavailable(Engine):
    def __init__(self, name: str, cause: str) -> None:
        self.name, self._cause = name, cause

    @property
    def model(self) -> str:
        return ""

    def translate_one(self, request: Request) -> Translation:
        raise EngineError(self._cause)
