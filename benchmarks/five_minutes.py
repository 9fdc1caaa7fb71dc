"""What it takes to go from an opened summary to its release, by keyboard, in Chromium.

python -m benchmarks.five_minutes

Nothing is corrected: each error is overridden, and a row without Chinese is withheld. So it counts
what the workbench asks for, apart from the typing that the drafts' faults need.
"""

import os
import shutil
from collections import Counter
from typing import Any

from benchmarks.common import data_file, scratch_site
from benchmarks.site import signed_in
from benchmarks.workbench import served

MOST_STOPS = 500


def release_by_keyboard(page: Any) -> Counter[str]:
    counts: Counter[str] = Counter()

    def press(key: str, then: str = "body") -> None:
        page.keyboard.press(key)
        page.wait_for_selector(then)
        counts["Keystrokes"] += 1

    released = page.locator(".line[data-covered] .line-target textarea")
    texts = released.evaluate_all("fields => fields.map(field => field.value)")
    counts.update({"Rows to read": len(texts), "Characters to read": sum(map(len, texts))})
    press("Enter")
    while not page.locator("#primary-action:focus").count() and counts["Stops"] < MOST_STOPS:
        row = page.locator(".line.is-active")
        counts["Stops"] += 1
        if row.get_attribute("data-state") == "error":
            counts["Rows with an error"] += 1
            press("Alt+w" if row.locator(".gloss").count() else "Alt+o", ".panel")
            press("1", ".line.is-active:not([data-state=error])")
        press("Enter")
    press("Enter", "#dialog[open]")
    if page.locator("[data-shortcut=K]").count():
        press("k", "[data-shortcut=R]")
    press("r", "#editor[data-status=released]")
    return counts


def main() -> None:
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright runs an event loop.
    scratch_site()
    from django.conf import settings
    from django.core.management import call_command
    from playwright.sync_api import sync_playwright

    from core import jobs
    from core.models import User
    from translation.drafts import services

    call_command("init")
    user = User.objects.create_user("clinician", roles=["clinician"])
    name = settings.SESSION_COOKIE_NAME
    cookie = {"name": name, "value": signed_in(user).cookies[name].value}
    texts = [path.read_text() for path in sorted(data_file("eval/whole").glob("*.txt"))]
    site = served()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_context(base_url=site).new_page()
        page.context.add_cookies([{**cookie, "url": site}])  # type: ignore[list-item]
        for copy, full in (("Family sheet", False), ("Full translation", True)):
            for text in texts:
                draft = services.submit_text(text=text, user=user, full=full).draft
                jobs.finish_here(draft.job)
                page.goto(f"/summaries/{draft.pk}/")
                print(copy, dict(release_by_keyboard(page)), flush=True)
                draft.summary.delete()


if __name__ == "__main__":
    main()
