import functools
import io
import json
import threading
import zipfile
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from django.core.management import CommandError, call_command

from patterns.mining.parsers import spacy_parser
from patterns.mining.parsers.stanza_parser import StanzaParser

META = json.dumps({"lang": "en", "name": "core_web_sm", "version": "3.8.0"})


def run(*arguments):
    out, err = io.StringIO(), io.StringIO()
    call_command(*arguments, stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


def test_mine_prints_only_json_on_standard_output(corpus):
    out, err = run("mine", "--min-count", "7", "--json")
    printed = json.loads(out)
    assert printed["queue"] == [
        {"pattern": "SURGERY was performed on DATE", "count": 12, "cluster": 1},
        {"pattern": "under the impression of DIAGNOSIS", "count": 12, "cluster": 2},
    ]
    assert printed["counts"]["summaries"] == 12
    assert "(c)" in err


def test_mine_takes_a_section_by_its_heading_and_says_when_it_has_no_parser(corpus):
    out, err = run("mine", "--section", "Brief History", "--parser", "none")
    assert "under the impression of DIAGNOSIS" in out and "SURGERY" not in out
    assert "boundary words" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [([], "no summaries"), (["--section", "menu"], "No section"), (["--import", "x"], "No import")],
)
def test_mine_names_the_cause(db, parser, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        run("mine", *arguments)


@pytest.fixture
def mirror(tmp_path, settings, monkeypatch):
    """The address of a folder served here, on a machine with no model and no conda."""
    settings.MEDSUM_SPACY_MODEL = tmp_path / "installed" / "model"
    monkeypatch.setattr(spacy_parser, "find_spec", lambda name: None)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_get_parser_installs_the_wheel_once(mirror, tmp_path):
    with zipfile.ZipFile(tmp_path / "model.whl", "w") as wheel:
        wheel.writestr("en_core_web_sm/en_core_web_sm-3.8.0/config.cfg", "")
        wheel.writestr("en_core_web_sm/en_core_web_sm-3.8.0/meta.json", META)
    ready = "The spacy parser is ready: en_core_web_sm 3.8.0\n"
    assert run("get_parser", "--from", f"{mirror}/model.whl")[0] == ready
    assert run("get_parser", "--from", f"{mirror}/gone.whl") == (ready, "")


def test_get_parser_falls_back_on_conda_forge(mirror, tmp_path):
    program = tmp_path / "micromamba"
    program.write_text(
        '#!/bin/sh\nwhile [ "$1" != --prefix ]; do shift; done\n'
        'model="$2/site-packages/en_core_web_sm/en_core_web_sm-3.8.0"\n'
        f'/bin/mkdir -p "$model"; : > "$model/config.cfg"; echo \'{META}\' > "$model/meta.json"\n'
    )
    program.chmod(0o755)
    out, err = run("get_parser", "--from", f"{mirror}/gone.whl")
    assert "ready" in out and "404" in err


def test_a_failed_download_is_only_a_notice_unless_strict(mirror, tmp_path):
    (tmp_path / "page.whl").write_text("<html>Blocked by the hospital's proxy</html>")
    out, err = run("get_parser", "--from", f"{mirror}/page.whl")
    assert not out and "not a wheel" in err and "boundary words" in err
    assert not list((tmp_path / "installed").iterdir())
    with pytest.raises(CommandError):
        run("get_parser", "--from", f"{mirror}/page.whl", "--strict")


def test_stanza_is_not_ready_while_its_files_cannot_parse(monkeypatch):
    def fail(self, sentences):
        raise EOFError

    monkeypatch.setattr(StanzaParser, "model_version", lambda self: "1 damaged")
    monkeypatch.setattr(StanzaParser, "spans", fail)
    monkeypatch.setattr(StanzaParser, "folder", None)
    with pytest.raises(CommandError, match="not installed"):
        run("get_parser", "stanza", "--strict")
