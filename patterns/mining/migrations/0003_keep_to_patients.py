"""Applies to stored runs the rule that what one patient alone has is shown to nobody."""

from collections import Counter
from typing import Any

from django.db import migrations
from django.db.models import F
from django.utils import timezone

from patterns.mining.algorithms.shared_words import MIN_PATIENTS, holders, shared, unshared_in
from patterns.privacy import may_identify
from summaries.identifiers import Record, patient_numbers

BATCH = 500


def stop_running(apps: Any) -> None:
    """Its chunks do not say whose each summary is. Its parses are kept for the next run."""
    running = apps.get_model("mining", "Run").objects.filter(status="running")
    apps.get_model("mining", "Chunk").objects.filter(run__in=running).delete()
    apps.get_model("mining", "MinedPattern").objects.filter(run__in=running).delete()
    running.update(status="cancelled", finished_at=timezone.now())


def keep_to_patients(apps: Any, schema_editor: Any) -> None:
    stop_running(apps)
    runs = apps.get_model("mining", "Run").objects
    patterns = apps.get_model("mining", "MinedPattern").objects
    unknown = apps.get_model("terminology", "UnknownWord").objects
    if not (runs.exists() or unknown.exists()):
        return
    summaries = apps.get_model("summaries", "Summary").objects.order_by("pk")
    records = summaries.values_list("pk", "patient_key", "patient_name")
    patients = patient_numbers(map(Record._make, records))
    admissions = Counter(patients.values())
    sentences = apps.get_model("summaries", "Sentence").objects
    texts = sentences.values_list("section__summary", "text").iterator()
    words = shared(holders((patients[summary], text) for summary, text in texts))
    patient_of = {pk: patients[of] for pk, of in sentences.values_list("pk", "section__summary")}

    def is_shared(key: str, summary_count: int, sample_ids: list[int]) -> bool:
        sampled = {patient_of[pk] for pk in sample_ids if pk in patient_of}
        has_others = any(summary_count > admissions[patient] for patient in sampled)
        return (len(sampled) >= MIN_PATIENTS or has_others) and not may_identify(key)

    rows = patterns.values_list("pk", "key", "summary_count", "sample_ids")
    delete(patterns, [pk for pk, *row in rows.iterator() if not is_shared(*row)])
    delete(unknown, [word.pk for word in unknown.all() if any(unshared_in(word.written, words))])

    patterns.update(gain_position=F("round_robin_position"))
    runs.update(chosen_at=F("created_at"))
    runs.filter(patterns=None).update(chosen_at=None)
    if latest := runs.filter(status="done").order_by("pk").last():
        stored = apps.get_model("mining", "SharedWords").objects
        stored.create(run=latest, hashes=words.astype("<i8").tobytes())


def delete(rows: Any, ids: list[Any]) -> None:
    for start in range(0, len(ids), BATCH):
        rows.filter(pk__in=ids[start : start + BATCH]).delete()


class Migration(migrations.Migration):
    dependencies = [
        ("mining", "0002_patients_and_gain"),
        ("summaries", "0003_key_patients"),
        ("terminology", "0001_initial"),
    ]

    operations = [migrations.RunPython(keep_to_patients)]
