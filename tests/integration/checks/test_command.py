import io
import json

import pytest
from django.core.management import CommandError, call_command

from terminology.services import load_starter_terms


def run(path, *options):
    out = io.StringIO()
    call_command("check_translation", str(path), *options, stdout=out)
    return out.getvalue().splitlines()


def test_each_pair_gets_a_line_of_flags(db, tmp_path):
    load_starter_terms()
    rows = [
        {"en": "Left knee pain.", "zh": chinese} for chinese in ("左膝疼痛。", "右膝疼痛。", "")
    ]
    path = tmp_path / "pairs.jsonl"
    path.write_bytes("\r\n".join(json.dumps(r, ensure_ascii=False) for r in rows).encode("big5"))
    clean, wrong, empty = (json.loads(line)["flags"] for line in run(path, "--json"))
    assert clean == []
    message = "The English says “Left”, but the Chinese says “右”."
    assert wrong == [{"check": "side", "severity": "error", "message": message}]
    assert empty[0]["check"] == "empty"
    assert run(path)[:2] == ["1: no flags", f"2: error [side] {message}"]


def test_a_bad_row_is_named(db, tmp_path):
    path = tmp_path / "pairs.jsonl"
    path.write_text('{"en": "Fever.", "zh": "x"}\n{"en": "Fever."}')
    with pytest.raises(CommandError, match=r"pairs\.jsonl, row 2"):
        run(path)
