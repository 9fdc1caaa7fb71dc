"""The built package works away from the checkout. Only its dependencies are borrowed."""

import os
import subprocess
import sys

import pytest

from tests.support import ROOT, program

pytestmark = pytest.mark.packaging

PROBE = """
import django
django.setup()
from django.test import Client
import medsum_site
from terminology.starter import starter_tagger
from translation.smt.masked.word_order import word_order

client = Client(headers={"Host": "localhost", "Accept-Language": "zh-TW"})
print(medsum_site.__file__)
print("登入" in client.get("/sign-in/").text)
print(client.get("/static/core/base.css").status_code)
print(starter_tagger().tag("fever").slots[0].chinese, starter_tagger().tag("of").syntax.kinds[0])
word_order()
"""


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def wheel(folder):
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    return str(next(folder.glob("*.whl")))


def repository(folder):
    program("git")
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    return f"git+file://{ROOT}"


@pytest.mark.parametrize("source", [wheel, repository])
def test_an_installed_medsum_has_its_pages_languages_and_starter_pack(source, tmp_path):
    site = tmp_path / "site"
    install = ["install", "--quiet", "--no-deps", "--no-build-isolation", "--target", site]
    run(sys.executable, "-m", "pip", *install, source(tmp_path))
    environment = {
        "PATH": os.environ["PATH"],
        "PYTHONPATH": str(site),
        "PYTHONUTF8": "1",
        "MEDSUM_HOME": str(tmp_path / "home"),
        "DJANGO_SETTINGS_MODULE": "medsum_site.settings",
    }

    run(site / "bin" / "medsum", "migrate", env=environment, cwd=tmp_path)
    location, *answers = run(sys.executable, "-c", PROBE, env=environment, cwd=tmp_path).split()

    assert location.startswith(str(site))
    assert answers == ["True", "200", "發燒", "preposition"]
