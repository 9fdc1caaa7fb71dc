import json
import os
import sys

import pytest

from tests.unit.engines import replay_moses
from tests.unit.engines.support import moses_binary
from translation.engines.builtin.engine import CANDIDATES
from translation.engines.moses import protocol
from translation.engines.moses.process import MosesProcess


@pytest.fixture
def replayed_moses(tmp_path):
    program = tmp_path / "moses"
    program.write_text(f'#!/bin/sh\nexec "{sys.executable}" -S "{replay_moses.__file__}" "$@"\n')
    program.chmod(0o755)
    return str(program)


@pytest.fixture(params=["recorded", "real"])
def moses(request, monkeypatch):
    """The path of a Moses. The real one also checks the recording, or renews it on request."""
    if request.param == "recorded":
        yield request.getfixturevalue("replayed_moses")
        return
    binary, heard, ask = moses_binary(), {}, MosesProcess.ask

    def listening(process, line, seconds):
        answers = ask(process, line, seconds)
        heard[line] = [answer.lstrip("0123456789") for answer in answers]
        return answers

    monkeypatch.setattr(MosesProcess, "ask", listening)
    yield binary
    recording = json.loads(replay_moses.RECORDING.read_text("utf-8"))
    if os.environ.get("MEDSUM_TEST_RECORD_MOSES"):
        answers = dict(sorted({**recording["answers"], **heard}.items()))
        renewed = {"arguments": protocol.arguments(CANDIDATES), "answers": answers}
        replay_moses.RECORDING.write_text(
            json.dumps(renewed, ensure_ascii=False, indent=1), "utf-8"
        )
    else:
        assert heard == {line: recording["answers"].get(line) for line in heard}
