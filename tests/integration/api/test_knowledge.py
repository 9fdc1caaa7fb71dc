from patterns.selectors import current_patterns
from summaries.services import add_summary
from terminology.selectors import current_tagger
from tests.integration.workbench.ward import running_jobs
from tests.queue_support import finish_run

TERM = {"english": "zorbitis", "slot_class": "DIAGNOSIS", "chinese": "佐布炎"}


def test_a_residents_term_waits_until_staff_approve_it(api, resident, visiting_staff):
    proposed = api(resident).post("terms/", TERM).json()
    assert (proposed["standing"], current_tagger().tag("zorbitis").slots) == ("submitted", [])
    approve = f"terms/{proposed['id']}/approve/"
    assert api(resident).post(approve).status_code == 403
    assert api(visiting_staff).post(approve).json()["standing"] == "approved"
    assert current_tagger().tag("zorbitis").slots[0].chinese == "佐布炎"


def test_lists_are_paged(api, admin):
    caller = api(admin)
    for name in ("azorbitis", "bzorbitis", "czorbitis"):
        caller.post("terms/", TERM | {"english": name})
    first = caller.get("terms/", query="zorb", limit=2).json()
    second = caller.client.get(first["next"]).json()
    assert [first["count"], len(first["results"]), len(second["results"])] == [3, 2, 1]
    assert list(caller.get("terms/", limit=999).json()["error"]["fields"]) == ["limit"]


def test_a_pattern_goes_from_the_queue_into_force_and_out_again(api, resident, admin):
    finish_run("DIAGNOSIS was noted", text="Fever was noted on 2020/1/2.")
    doctor, inspector = api(resident), api(admin)
    [item] = doctor.post("queues/leases/", {"queue": "class"}).json()["items"]
    assert item["samples"] == ["Fever was noted on [date]."]

    path = f"queues/items/{item['id']}/answer/"
    assert doctor.post(path, {"outcome": "translated", "chinese": "發現"}).status_code == 422
    doctor.post(path, {"outcome": "translated", "chinese": "發現DIAGNOSIS"})
    [submitted] = inspector.get("queues/submitted/").json()["results"]
    inspector.post(f"queues/submitted/{submitted['id']}/verdict/", {"verdict": "approved"})

    [pattern] = inspector.get("patterns/", standing="approved").json()["results"]
    assert [each.chinese for each in current_patterns()] == [pattern["chinese"]]
    assert inspector.get("reports/patterns/accuracy/").json()["rows"][0][1] == 1
    inspector.post(f"patterns/{pattern['id']}/withdraw/")
    assert len(current_patterns()) == 0


def test_a_run_is_started_and_read(api, admin, drafting_model):
    for day in range(1, 4):
        add_summary(text=f"He had fever for {day} days.", user=None)
    caller = api(admin)
    with running_jobs():
        started = caller.post("runs/", {"min_count": 3, "parser": "none"}).json()
    run = caller.get(f"runs/{started['id']}/").json()
    assert (run["status"], run["counts"]["summaries"]) == ("done", 3)
    assert caller.get(f"runs/{run['id']}/patterns/").json()["results"][0]["count"] == 3
    assert caller.post(f"runs/{run['id']}/cancel/").status_code == 409
