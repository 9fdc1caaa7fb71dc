import re

from tests.messages import catalogue_entries, untranslated

PLACEHOLDER = re.compile(r"%\(\w+\)")


def test_every_string_of_the_interface_has_chinese():
    assert untranslated() == []


def test_translations_use_only_the_placeholders_they_are_given():
    wrong = [
        (path.name, entry.msgid)
        for path, entry in catalogue_entries()
        for text in (entry.msgstr, *entry.msgstr_plural.values())
        if set(PLACEHOLDER.findall(text))
        - set(PLACEHOLDER.findall(entry.msgid + entry.msgid_plural))
    ]
    assert wrong == []
