"""The editor on a 300-sentence summary, beside a 30-sentence one, on the server and in Chromium.

python -m benchmarks.workbench
"""

import shutil
import threading
from collections.abc import Callable
from itertools import count
from statistics import median
from typing import Any

from benchmarks.common import percentile, scratch_site, timed
from benchmarks.site import load_small_model, signed_in, summary_texts

SIZES = (30, 300)
REPEATS = 7
KEYSTROKES = 60


def cpu_ms(request: Callable[[], Any]) -> float:
    times = []
    for _ in range(REPEATS):
        with timed() as timing:
            assert request().status_code == 200
        times.append(timing.cpu * 1000)
    return median(times)


def on_the_server(client: Any, draft: Any) -> dict[str, float]:
    address, ids = f"/summaries/{draft.pk}/", count()
    segment = draft.segments.all()[5]

    def post(path: str, **fields: Any) -> Any:
        draft.refresh_from_db()
        return client.post(path, {"since": draft.version, **fields})

    def save() -> Any:
        segment.refresh_from_db()
        fields = {"text": f"{segment.target}了", "base": segment.version, "save_id": next(ids)}
        return post(f"/summaries/sentences/{segment.pk}/save/", **fields)

    return {
        "Server: open the editor": cpu_ms(lambda: client.get(address)),
        "Server: save and check a sentence": cpu_ms(save),
        "Server: compare sentences, after a pause": cpu_ms(lambda: post(f"{address}sync/")),
        "Server: check all again, before release": cpu_ms(
            lambda: post(f"{address}dialog/release/")
        ),
    }


def in_the_browser(page: Any, draft: Any) -> dict[str, float]:
    chromium = page.context.new_cdp_session(page)
    chromium.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy_ms() -> float:
        metrics = chromium.send("Performance.getMetrics")["metrics"]
        return next(it["value"] for it in metrics if it["name"] == "TaskDuration") * 1000

    def until_painted(action: Callable[[], Any]) -> float:
        before = busy_ms()
        action()
        page.evaluate("() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        return busy_ms() - before

    page.goto(f"/summaries/{draft.pk}/")
    until_painted(lambda: None)
    loading = busy_ms()
    flagged = page.locator(".line[data-stop]").count()
    jumps = [until_painted(lambda: page.keyboard.press("Enter")) for _ in range(min(10, flagged))]
    page.locator(".line textarea").nth(draft.sentence_count // 2).click()
    keys = [until_painted(lambda: page.keyboard.insert_text("字")) for _ in range(KEYSTROKES)]
    page.keyboard.press("Control+s")
    page.wait_for_selector("#save-state[data-state=saved]")
    return {
        "Browser: load and paint": loading,
        "Browser: go to the next flag": median(jumps or [float("nan")]),
        "Browser: a keystroke": median(keys),
        "Browser: a keystroke, 95th percentile": percentile(keys, 0.95),
    }


def served() -> str:
    """The address of this installation, served on loopback until the process ends."""
    from django.core.wsgi import get_wsgi_application
    from waitress import create_server

    server = create_server(get_wsgi_application(), host="127.0.0.1", port=0)
    threading.Thread(target=server.run, daemon=True).start()
    return f"http://127.0.0.1:{server.effective_port}"


def main() -> None:
    scratch_site()
    from django.conf import settings
    from playwright.sync_api import sync_playwright

    from core.models import User
    from translation.drafts import services

    load_small_model()
    settings.MEDSUM_JOBS_INLINE = True
    user = User.objects.create_user("clinician", roles=["clinician"])
    client = signed_in(user)
    drafts = [
        services.submit_text(text=next(summary_texts(size)), user=user).draft for size in SIZES
    ]
    columns = [on_the_server(client, draft) for draft in drafts]

    site = served()
    name = settings.SESSION_COOKIE_NAME
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for draft, column in zip(drafts, columns, strict=True):
            context = browser.new_context(base_url=site, viewport={"width": 1280, "height": 800})
            context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": site}])
            column |= in_the_browser(context.new_page(), draft)
            context.close()

    sizes = [
        f"{it.sentence_count} sentences, {it.error_count + it.warning_count} flags" for it in drafts
    ]
    print(f"| CPU time, ms | {' | '.join(sizes)} |\n| --- | ---: | ---: |")
    for step in columns[0]:
        print(f"| {step} | {' | '.join(f'{column[step]:.0f}' for column in columns)} |")


if __name__ == "__main__":
    main()
