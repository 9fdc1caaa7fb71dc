import pytest

from core.errors import UserError
from patterns.services import approve_translations
from tests.support import free_port
from tests.unit.engines.support import chat_server, moses_binary
from translation.catalogue.drafter import current_drafter
from translation.catalogue.engines.models import EngineChoice
from translation.catalogue.engines.registry import get_engine
from translation.drafts.selectors import segments_of
from translation.drafts.services import submit_text
from translation.engines.llm import client

pytestmark = pytest.mark.usefixtures("drafting_model")


def test_a_named_engine_must_exist_and_be_set_up(settings):
    settings.MEDSUM_LLM_URL = ""
    with pytest.raises(UserError, match="builtin, moses, llm, neural"):
        get_engine("google")
    with pytest.raises(UserError, match="MEDSUM_LLM_URL"):
        get_engine("llm")


def test_the_admin_s_choice_drafts(settings, admin, monkeypatch):
    monkeypatch.setattr("translation.pipeline.routing.SURE_FROM", 2)
    assert get_engine().name == "builtin"
    EngineChoice.objects.create(engine="llm", chosen_by=admin)
    with chat_server(lambda _: "她否認有發燒。") as url:
        settings.MEDSUM_LLM_URL, settings.MEDSUM_LLM_MODEL = url, "some-model"
        [draft] = current_drafter().draft(["She denied fever."])
    assert (draft.target, draft.engine, draft.model) == ("她否認有發燒。", "llm", "some-model")


@pytest.mark.parametrize("state", ["moses not set up", "moses missing", "llm unreachable"])
def test_an_engine_that_is_down_loses_no_summary(
    state, settings, admin, clinician, tmp_path, monkeypatch, django_capture_on_commit_callbacks
):
    monkeypatch.setattr(client, "PAUSES", (0, 0))
    monkeypatch.setattr("translation.pipeline.routing.SURE_FROM", 2)
    settings.MEDSUM_MOSES_BIN = str(tmp_path / "absent") if state == "moses missing" else ""
    settings.MEDSUM_LLM_URL = f"http://127.0.0.1:{free_port()}/v1"
    settings.MEDSUM_LLM_MODEL = "some-model"
    EngineChoice.objects.create(engine=state.split()[0], chosen_by=admin)
    with django_capture_on_commit_callbacks(execute=True):
        draft = submit_text(text="She had fever. She had cough.", user=clinician).draft
    segments = list(segments_of(draft))
    assert ["發燒" in segments[0].target, "咳嗽" in segments[1].target] == [True, True]
    assert all("engine_fallback" in [flag.check for flag in each.flags] for each in segments)


@pytest.mark.processes
def test_real_moses_stays_up_and_is_rebuilt_only_for_lexical_patterns(settings, admin):
    settings.MEDSUM_MOSES_BIN = moses_binary()

    def draft(english):
        drafter = current_drafter("moses")
        [drafted] = drafter.draft([english])
        assert drafted.engine == "moses"
        return drafted.target, drafter.engine.decoder.pid

    _, first_process = draft("She had fever.")
    approve_translations(
        translations={"SURGERY was performed on DATE": "在DATE施行SURGERY"}, user=admin
    )
    assert draft("Appendectomy was performed on 2009/10/9.") == (
        "在2009年10月9日施行闌尾切除術。",
        first_process,
    )
    approve_translations(translations={"felt much better": "自覺大有起色"}, user=admin)
    chinese, process = draft("She felt much better.")
    assert "自覺大有起色" in chinese
    assert process != first_process
