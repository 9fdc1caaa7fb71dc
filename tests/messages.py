"""Finds the interface's strings. `python -m tests.messages` lists those that lack Chinese."""

import ast
import re

import polib
from django.utils.translation.template import templatize

from tests.support import ROOT

APPS = [
    "annotate",
    "core",
    "language",
    "medsum_site",
    "patterns",
    "summaries",
    "terminology",
    "translation",
]
PLAIN = {"_", "gettext", "gettext_lazy", "gettext_noop", "ngettext", "ngettext_lazy"}
WITH_CONTEXT = {"pgettext", "pgettext_lazy", "npgettext"}
STRING = r"""u?(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
TEMPLATE_CALL = re.compile(rf"\b(?:n?p?gettext|_)\({STRING}(?:, {STRING})*")


def _calls(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            texts = [arg.value for arg in node.args if isinstance(arg, ast.Constant)]
            if node.func.id in PLAIN and texts:
                yield None, texts[0]
            elif node.func.id in WITH_CONTEXT and len(texts) > 1:
                yield texts[0], texts[1]


def used_messages():
    for app in APPS:
        for path in sorted((ROOT / app).rglob("*.py")):
            yield from ((path, message) for message in _calls(path.read_text()))
    for path in sorted((ROOT / "templates").rglob("*.html")):
        for call in TEMPLATE_CALL.findall(templatize(path.read_text())):
            yield from ((path, message) for message in _calls(call + ")"))


def catalogue_entries():
    for path in sorted((ROOT / "locale" / "zh_Hant").glob("*.po")):
        yield from ((path, entry) for entry in polib.pofile(str(path)).translated_entries())


def untranslated():
    known = {(entry.msgctxt, entry.msgid) for _path, entry in catalogue_entries()}
    return sorted(
        {
            (str(path.relative_to(ROOT)), message[1])
            for path, message in used_messages()
            if message not in known
        }
    )


if __name__ == "__main__":
    for path, message in untranslated():
        print(f"{path}\t{message!r}")
