import io
import re

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from core.errors import ConflictError, InputError
from core.files import File
from language.standing import Standing
from patterns.instructions import review, services
from patterns.instructions.models import Instruction
from patterns.instructions.selectors import current_library
from summaries.blocks import Block, Kind
from terminology.starter import starter_tagger
from translation.engines.base import Engine
from translation.pieces import Origin, Piece, Translation
from translation.pipeline.drafter import Drafter

pytestmark = pytest.mark.django_db
DRY = "Keep the wound dry."


class Silent(Engine):
    name = model = "silent"

    def translate_one(self, request):
        return Translation((Piece("引擎", Origin.ENGINE),))


@pytest.fixture(autouse=True)
def dry():
    services.load_starter_instructions()
    return Instruction.objects.get(english=DRY)


def draft(text, **layout):
    drafter = Drafter(starter_tagger(), Silent(), library=current_library())
    return drafter.draft_blocks([Block(text, **layout)])[0]


def imported(text, approved=False):
    file = File("ward.csv", text.encode())
    return services.import_instructions(file=file, approved=approved, user=None)


def test_an_instruction_must_be_read_until_its_wording_is_approved(dry, visiting_staff):
    before = draft(DRY)
    assert (before.target, before.kind, before.must_read) == (dry.chinese, Kind.INSTRUCTION, True)
    review.decide(seen=[(dry, dry.version)], standing=Standing.APPROVED, user=visiting_staff)
    assert not draft(DRY).must_read
    review.decide(seen=[(dry, dry.version)], standing=Standing.REJECTED, user=visiting_staff)
    assert draft(DRY).engine != "library"


def test_an_unticked_box_is_not_given_the_wording_of_an_order():
    unticked = draft(DRY, kind=Kind.BOX, ticked=False)
    assert (unticked.engine == "library", unticked.must_read) == (False, False)


def test_only_a_reviewer_decides_and_only_on_what_they_read(dry, clinician, admin):
    seen = [(dry, dry.version)]
    with pytest.raises(PermissionDenied):
        review.decide(seen=seen, standing=Standing.APPROVED, user=clinician)
    imported(f"english,chinese\n{DRY},傷口請保持乾爽。")
    with pytest.raises(ConflictError):
        review.decide(seen=seen, standing=Standing.APPROVED, user=admin)


def test_a_decision_outlives_an_unreviewed_import_and_an_upgrade(dry):
    imported("英文,中文\nPlease keep your wound dry,傷口請保持乾爽。", approved=True)
    assert imported(f"english,chinese\n{DRY},傷口要乾。").kept == 1
    services.load_starter_instructions()
    assert draft(DRY).target == "傷口請保持乾爽。"


def test_a_line_break_in_a_cell_makes_no_second_form():
    imported('english,chinese\n"Sit down\nif you feel faint.",若覺得快昏倒，請坐下。')
    assert Instruction.objects.last().wording.forms == ["Sit down if you feel faint."]


def test_new_chinese_empties_the_carers_old_wording(dry):
    imported(f"english,chinese,vietnamese\n{DRY},傷口請保持乾爽。,Giữ khô.")
    dry.refresh_from_db()
    assert dry.wording.for_carers == {"vi": "Giữ khô."}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Rest for {duration}.,請休息。", "same slots"),
        ("Rest.,请休息。", "Simplified"),
        ("Rest.,see above", "Chinese is missing"),
        ("The {drug},服用{drug}", "no words"),
        ("Please sleep well.,請早點睡。", "Row 2 has other Chinese"),
        ("Rest, then walk.,請休息。", "more cells"),
    ],
)
def test_one_bad_row_refuses_the_file(row, cause):
    with pytest.raises(InputError, match=f"row 3.*{cause}"):
        imported(f"english,chinese\nSleep well.,請好好睡。\n{row}")
    assert not Instruction.objects.filter(is_starter=False).exists()


def test_the_download_imports_again_unchanged(client_for, admin):
    client = client_for(admin)
    file = io.BytesIO(client.get(reverse("instructions:export")).content)
    file.name = "instructions.xlsx"
    page = client.post(reverse("instructions:import"), {"file": file}, follow=True)
    assert f"0 added, 0 changed, {Instruction.objects.count()} unchanged" in page.text


def test_approving_a_page_approves_what_it_showed(client_for, visiting_staff):
    client, url = client_for(visiting_staff), reverse("instructions:library")
    page = client.get(url, {"standing": "unreviewed", "q": "石膏"}).text
    client.post(url, {"shown": re.findall(r'name="shown" value="([^"]+)"', page)})
    approved = Instruction.objects.filter(standing=Standing.APPROVED)
    assert ["石膏" in row.chinese for row in approved] == [True, True]


def test_a_second_wording_for_the_same_english_is_refused(client_for, admin):
    fields = {"english": "keep your incision dry", "chinese": "要乾。"}
    page = client_for(admin).post(reverse("instructions:new"), fields)
    assert (page.status_code, "already has" in page.text) == (422, True)
