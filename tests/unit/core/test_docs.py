import re

from django.core.management import get_commands

from tests.messages import APPS
from tests.support import ROOT

PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")]


def test_every_link_between_pages_leads_to_a_file():
    broken = [
        (page.name, link)
        for page in PAGES
        for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
        if not (page.parent / link).exists()
    ]
    assert broken == []


def test_every_setting_is_in_the_reference():
    source = "".join(path.read_text() for path in (ROOT / "medsum_site" / "settings").glob("*.py"))
    reference = (ROOT / "docs" / "settings.md").read_text()
    names = re.findall(r'env\.\w+\(\s*"(\w+)"', source)
    assert [name for name in names if f"`{name}`" not in reference] == []


def test_every_command_is_in_the_reference():
    reference = (ROOT / "docs" / "commands.md").read_text()
    ours = [name for name, app in get_commands().items() if app.partition(".")[0] in APPS]
    assert [name for name in ours if f"`{name}" not in reference] == []
