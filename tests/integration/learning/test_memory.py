import pytest
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from core.errors import ConflictError
from core.files import File
from core.models import AuditEvent, StoredFile
from patterns.models import Proposal
from terminology.models import Term
from terminology.selectors import current_tagger
from terminology.services import save_term
from tests.integration.learning.clinic import draft_of, release, running_jobs
from translation.drafts import services as drafts
from translation.learning import jobs, reports, selectors
from translation.learning.models import MemoryEntry
from translation.learning.services import improving, remembering
from translation.learning.tmx import Unit, read_tmx, write_tmx

pytestmark = pytest.mark.usefixtures("drafting_model")

HOME = {"He was discharged on 2024/1/3.": "他已於2024年1月3日辦理出院。"}
AGAIN = "She was discharged on 5/6."


def test_a_release_is_reused_at_once_until_it_is_withdrawn(clinician):
    draft = release(clinician, HOME)
    recalled = draft_of(AGAIN)
    assert (recalled.engine, recalled.target) == ("memory", "她已於5月6日辦理出院。")
    assert MemoryEntry.objects.get().author == clinician
    drafts.withdraw_release(draft=draft, reason="Wrong date", user=clinician)
    assert draft_of(AGAIN).engine == "builtin"


def test_the_latest_correction_wins(clinician):
    release(clinician, HOME)
    release(clinician, {AGAIN: "她在5月6日出院。"})
    assert draft_of("He was discharged on 7/8.").target == "他在7月8日出院。"


def test_withdrawing_an_entry_takes_its_copies_with_it(clinician, resident):
    release(clinician, HOME)
    release(clinician, {AGAIN: None})
    entry = MemoryEntry.objects.earliest("pk")
    with pytest.raises(PermissionDenied):
        remembering.withdraw_entry(entry=entry, user=resident)
    assert remembering.withdraw_entry(entry=entry, user=clinician) == 2
    assert draft_of(AGAIN).engine == "builtin"
    assert not selectors.current_memory().similar(current_tagger().tag(AGAIN))


def test_errors_names_and_remarks_reach_no_other_patient(clinician):
    release(
        clinician,
        {
            "Left knee pain was noted.": "發現右膝疼痛。",
            "He had fever.": "王小明有發燒。",
            "He was discharged on 2024/1/3.": "他於2024年1月3日出院，記得帶媽祖護身符回診。",
        },
    )
    holds = list(MemoryEntry.objects.order_by("pk").values_list("hold", flat=True))
    assert holds == ["error", "identifier", ""]
    assert draft_of("Left knee pain was noted.").engine == "builtin"
    assert "王" not in draft_of("He had fever.").target
    assert draft_of(AGAIN).target == "她於5月6日出院。"
    assert [pair.zh for part in improving.learned_pairs() for pair in part] == [
        "他於2024年1月3日出院。"
    ]
    with pytest.raises(ConflictError):
        remembering.use_entry(entry=MemoryEntry.objects.earliest("pk"), user=clinician)


def test_the_memory_follows_a_new_term(clinician, admin):
    release(clinician, {"Zorblitis was treated with rest.": "以休息治療佐布炎。"})
    remembering.use_entry(entry=MemoryEntry.objects.get(), user=clinician)
    save_term(english="zorblitis", slot_class="DIAGNOSIS", chinese="佐布炎", user=admin)
    remembering.follow_terms()
    assert draft_of("Pneumonia was treated with rest.").target == "以休息治療肺炎。"


def test_a_correction_is_proposed_when_it_recurs(clinician):
    def correct(english, patient):
        chinese = draft_of(english).target.replace("血紅素", "血色素").replace("降至", "掉到")
        release(clinician, {english: chinese}, patient)

    correct("Hb dropped to 7.2 g/dL.", "王小明")
    proposed = Term.objects.filter(english="Hb", chinese="血色素", standing="submitted")
    assert not proposed.exists()
    assert not Proposal.objects.exists()
    correct("Later, Hb dropped to 6.1 g/dL.", "李大華")
    assert "血紅素 → 血色素" in proposed.get().note
    proposal = Proposal.objects.get()
    assert ("掉到" in proposal.chinese, proposal.count, len(proposal.evidence)) == (True, 2, 2)
    assert {row.patients for row in reports.commonest_corrections()} == {2}


def test_quality_counts_each_release_once(clinician, admin, client_for):
    draft = release(clinician, HOME | {"He had fever.": None})
    with running_jobs():
        jobs.start_study(user=None)
    [row] = reports.weekly_quality(8)
    assert (row.engine, row.totals.sentences, row.totals.left_unchanged) == ("builtin", 2, 50)
    assert 0 < row.totals.edit_rate < 50
    table = client_for(admin).get(reverse("learning:quality") + "?csv").content.decode()
    assert f"builtin,2,{row.totals.edit_rate},50" in table
    drafts.withdraw_release(draft=draft, reason="Wrong patient", user=clinician)
    assert reports.weekly_quality(8) == []


def test_tmx_goes_in_and_out_by_admins(admin, clinician, client_for):
    units = [Unit(*next(iter(HOME.items())), "lin"), Unit("No fever.", "有發燒。")]
    client, page = client_for(admin), reverse("learning:exchange")
    for _ in range(2):
        with running_jobs():
            client.post(page, {"file": SimpleUploadedFile("old.tmx", write_tmx(units))})
    assert (
        "0 added, 0 held back, 2 known"
        in client.get(page, HTTP_ACCEPT_LANGUAGE="en").content.decode()
    )
    assert draft_of(AGAIN).engine == "memory"
    assert improving.learned_pairs() == ([], [], [])  # Nobody vouched for them.
    assert not StoredFile.objects.filter(name="old.tmx").exists()
    exported = client.post(reverse("learning:export")).content
    assert read_tmx(File("out.tmx", exported)).units == units[:1]
    assert AuditEvent.objects.filter(action="memory.export").count() == 1
    assert client_for(clinician).post(reverse("learning:export")).status_code == 403
    assert client.post(page, {"file": SimpleUploadedFile("bad.tmx", b"<a/>")}).status_code == 422
