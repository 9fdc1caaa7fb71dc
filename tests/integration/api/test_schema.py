import subprocess
import sys

import pytest
from django.core.management import call_command

from core.roles import Role
from patterns.mining.services import mine_and_wait
from patterns.services import approve_translations
from tests.integration.workbench.ward import release
from tests.queue_support import answer, finish_run
from tests.support import ROOT


def test_the_schema_is_valid_and_complete(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", file=tmp_path / "schema.yml")
    assert "/api/v1/summaries/" in (tmp_path / "schema.yml").read_text()


@pytest.mark.processes
@pytest.mark.django_db(transaction=True, reset_sequences=True)
def test_the_api_passes_schemathesis(live_server, api, make_user, draft, settings, tmp_path):
    settings.MEDSUM_API_REQUESTS_PER_MINUTE = 1_000_000
    settings.MEDSUM_JOBS_INLINE = False
    everyone = make_user("everyone", *Role.values)
    release(draft, everyone)
    finish_run("DIAGNOSIS was noted", "had DIAGNOSIS", text="Fever was noted.")
    answer(everyone, "DIAGNOSIS was noted", "發現DIAGNOSIS")
    mine_and_wait(min_count=1, parser="none")
    approve_translations(translations={"was stable": "穩定"}, user=everyone)

    program = [sys.executable, "-m", "schemathesis.cli", "--no-color"]
    config = ["--config-file", ROOT / "tests" / "integration" / "api" / "schemathesis.toml"]
    token = ["--header", f"Authorization: Bearer {api(everyone).key}"]
    command = [*program, *config, "run", f"{live_server.url}/api/schema/", *token]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert result.returncode == 0, result.stdout + result.stderr
