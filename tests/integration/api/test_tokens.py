import io
import re
from datetime import UTC, datetime

from django.core.management import call_command
from django.test import Client

from medsum_site.api.models import Token


def status_with(key):
    return Client().get("/api/v1/terms/", headers={"Authorization": f"Bearer {key}"}).status_code


def test_an_admin_issues_a_token_sees_it_once_and_revokes_it(client_for, admin, clinician):
    client = client_for(admin)
    page = client.post("/api/tokens/", {"name": "HIS", "account": clinician.pk})
    key = re.search(r"medsum_[\w-]{43}", page.text).group()

    assert key not in client.get("/api/tokens/").text
    assert key not in str(Token.objects.values().get())
    assert status_with(key) == 200
    client.post(f"/api/tokens/{Token.objects.get().pk}/revoke/")
    assert status_with(key) == 401


def test_a_token_ends_with_its_account(clinician):
    output = io.StringIO()
    call_command("create_token", "clinician", stdout=output)
    assert status_with(output.getvalue().strip()) == 200
    clinician.is_active = False
    clinician.save()
    assert status_with(output.getvalue().strip()) == 401


def test_a_browsers_sign_in_does_not_open_the_api(client_for, admin):
    assert client_for(admin).get("/api/v1/terms/").status_code == 401


def test_the_rate_limit_is_for_each_token_and_each_minute(api, admin, settings, monkeypatch):
    settings.MEDSUM_API_REQUESTS_PER_MINUTE = 2
    now = datetime(2026, 1, 1, 8, 0, 45, tzinfo=UTC)
    monkeypatch.setattr("django.utils.timezone.now", lambda: now)
    caller = api(admin)
    answers = [caller.get("terms/") for _ in range(3)]

    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert answers[2].headers["Retry-After"] == "15"
    assert api(admin).get("terms/").status_code == 200
    now = now.replace(minute=1)
    assert caller.get("terms/").status_code == 200


def test_an_unknown_address_has_the_error_shape(api, admin):
    assert api(admin).get("nothing/").json()["error"]["code"] == "not_found"
