"""Build steps: compile the interface's translations, and put the assets inside the package.

Run it directly to compile the translations in a checkout.
"""

from pathlib import Path
from typing import Any

import polib
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).parent


def compile_messages() -> None:
    """Merge each language's catalogues, one per area, into the one file that Django reads."""
    for language in (ROOT / "locale").iterdir():
        entries = {
            entry.msgid_with_context: entry
            for catalogue in sorted(language.glob("*.po"))
            for entry in polib.pofile(str(catalogue)).translated_entries()
        }
        merged = polib.POFile()
        merged.metadata = {
            "Content-Type": "text/plain; charset=UTF-8",
            "Plural-Forms": "nplurals=1; plural=0;",
        }
        merged.extend(entries.values())
        folder = ROOT / "medsum_site" / "locale" / language.name / "LC_MESSAGES"
        folder.mkdir(parents=True, exist_ok=True)
        merged.save_as_mofile(str(folder / "django.mo"))


class CustomBuildHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        compile_messages()
        if self.target_name == "wheel" and version != "editable":
            for assets in ("templates", "static"):
                build_data["force_include"][assets] = f"medsum_site/{assets}"


if __name__ == "__main__":
    compile_messages()
