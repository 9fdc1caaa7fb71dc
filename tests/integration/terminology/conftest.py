import io
import json

import pytest
from django.core.management import call_command

from terminology.selectors import current_tagger


@pytest.fixture
def import_rows(db, tmp_path):
    """Run `import_terms` on rows of the plain form, and return the counts that are not zero."""

    def run(*rows, name="ours.csv", approved=False, **options):
        path = tmp_path / name
        path.write_text("\n".join(["english,class,chinese", *rows]), encoding="utf-8")
        output = io.StringIO()
        streams = {"stdout": output, "stderr": io.StringIO()}
        call_command("import_terms", path, approved=approved, json=True, **streams, **options)
        return {name: count for name, count in json.loads(output.getvalue()).items() if count}

    return run


@pytest.fixture
def chinese_of(db):
    return lambda text: [slot.chinese for slot in current_tagger().tag(text).slots]
