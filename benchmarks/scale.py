"""The worklist, search and the editor with 600 summaries stored, and with 60,000.

DATABASE_URL names a PostgreSQL server on this machine, as a user who may create databases
and switch off triggers.
"""

import argparse
from collections.abc import Callable
from itertools import count, islice
from typing import Any

import psutil

from benchmarks.common import scratch_site, timed
from benchmarks.site import signed_in
from language.starter import starter_pairs

ORIGINALS = 20  # Made through the services. The rest are copies of their rows.
SENTENCES = 10
SMALL = 600
REPEATS = 25
ID_STEP = 10_000  # Above every original's id.
MADE_DISTINCT = {"fingerprint", "patient_name", "chart_number"}


def add_originals(user: Any) -> Any:
    """Starter sentences with their Chinese typed in. Returns the one summary left open."""
    from translation.drafts import services

    pairs = (pair for pair in starter_pairs() if pair.section == "Brief History")
    for number in range(ORIGINALS):
        chinese = {pair.en: pair.zh for pair in islice(pairs, SENTENCES)}
        patient = {"patient_name": f"病人{number}", "chart_number": f"C{number:02}"}
        draft = services.submit_text(text="\n\n".join(chinese), user=user, **patient).draft
        services.skip_drafting(draft=draft, user=user)
        for segment in draft.segments.all():
            text = chinese.get(segment.source, "")
            saved = services.save_text(segment=segment, text=text, base=0, user=user)
            if saved.segment.error_count:
                services.set_withheld(segment=segment, withheld=True, reason="Flagged", user=user)
        services.refresh_flags(draft=draft, each_sentence=False)
        draft.refresh_from_db()
        if number < ORIGINALS - 1:
            services.release(draft=draft, version=draft.version, user=user)
    return draft


def add_copies(first: int, last: int) -> None:
    from django.db import connection, transaction

    from core.models import AuditEvent
    from summaries.models import Section, Sentence, Summary
    from translation.drafts.models import Draft, Release, ReleasedSentence, Revision, Segment

    models = [Summary, Section, Sentence, Draft, Segment, Revision, Release, ReleasedSentence]
    models.append(AuditEvent)

    def copied(field: Any) -> str:
        column = f'"{field.column}"'
        if field.primary_key or field.related_model in models:
            return f"{column} + copy * {ID_STEP}"
        if field.name in MADE_DISTINCT:
            return f"left({column}, 50) || 'x' || lpad(copy::text, 5, '0')"
        return f"{column} - copy * interval '1 hour'" if field.name == "created_at" else column

    with transaction.atomic(), connection.cursor() as cursor:
        # Checking millions of copied keys would take longer than all the rest.
        cursor.execute("SET LOCAL session_replication_role = replica")
        for model in models:
            table, fields = model._meta.db_table, model._meta.concrete_fields
            columns = ", ".join(f'"{field.column}"' for field in fields)
            cursor.execute(
                f"INSERT INTO {table} ({columns}) SELECT {', '.join(map(copied, fields))} "
                f"FROM generate_series({first}, {last}) AS copy, {table} WHERE id < {ID_STEP} "
                "ORDER BY copy, id"
            )
    connection.cursor().execute("VACUUM ANALYZE")


def measure(client: Any, draft: Any, user: Any) -> dict[str, tuple[float, float]]:
    """CPU time of this process and of its database connection, and the best wall time, in ms."""
    from django.db import connection

    from annotate.workbench.worklist import PAGE_SIZE

    cursor = connection.cursor()
    cursor.execute("SELECT pg_backend_pid()")
    database = psutil.Process(cursor.fetchone()[0])
    segment, numbers = draft.segments.first(), count()

    def save() -> Any:
        draft.refresh_from_db()
        segment.refresh_from_db()
        fields = {"since": draft.version, "base": segment.version, "text": f"第{next(numbers)}稿"}
        fields["save_id"] = segment.version
        return client.post(f"/summaries/sentences/{segment.pk}/save/", fields)

    def listing(rows: int, path: str = "/summaries/", **fields: Any) -> Callable[[], Any]:
        def request() -> Any:
            response = client.post(path, fields)
            assert response.content.count(b'name="draft"') == rows
            return response

        return request

    pages = {
        "Worklist, open": listing(PAGE_SIZE),
        "Worklist, one owner's": listing(PAGE_SIZE, owner=user.pk),
        "Worklist, released": listing(PAGE_SIZE, "/summaries/?status=released"),
        "Search for a chart number": listing(1, query="C07x00011"),
        "Search for a word in nearly all": listing(PAGE_SIZE, query="the"),
        "Search for two common words": listing(PAGE_SIZE, query="history of"),
        "Open the editor": lambda: client.get(f"/summaries/{draft.pk}/"),
        "Save a sentence": save,
    }
    figures = {}
    for name, request in pages.items():
        request()
        timings, before = [], sum(database.cpu_times()[:2])
        for _ in range(REPEATS):
            with timed() as timing:
                assert request().status_code == 200
            timings.append(timing)
        cpu = sum(it.cpu for it in timings) + sum(database.cpu_times()[:2]) - before
        figures[name] = (1000 * cpu / REPEATS, 1000 * min(it.wall for it in timings))
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--summaries", type=int, default=60_000)
    large = parser.parse_args().summaries
    scratch_site(postgres=True)
    from core.models import User
    from terminology.services import load_starter_terms
    from translation.drafts.models import Draft

    load_starter_terms()
    user = User.objects.create_user("clinician", roles=["clinician"])
    draft, client = add_originals(user), signed_in(user)
    results, stored = {}, ORIGINALS
    for size in (SMALL, large):
        add_copies(stored // ORIGINALS, size // ORIGINALS - 1)
        stored = Draft.objects.count()
        results[stored] = measure(client, draft, user)

    (few, before), (many, after) = results.items()
    print(f"| ms | CPU, {few:,} | CPU, {many:,} | Ratio | Best wall, {few:,} | {many:,} |")
    print("| --- |" + " ---: |" * 5)
    for name, (cpu, wall) in before.items():
        later_cpu, later_wall = after[name]
        cells = f"{cpu:.0f} | {later_cpu:.0f} | {later_cpu / cpu:.1f} | {wall:.0f}"
        print(f"| {name} | {cells} | {later_wall:.0f} |")


if __name__ == "__main__":
    main()
