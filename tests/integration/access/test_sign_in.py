import io
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.db.models import F
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from core.access.middleware import ACTIVE_AT
from core.models import AuditEvent, User
from tests.support import PASSWORD

NEW_PASSWORD = "tea on the seventh floor"


def sign_in(username, password=PASSWORD, client=None):
    form = {"username": username, "password": password}
    return (client or Client()).post(reverse("login"), form)


def lock_out(username):
    return [sign_in(username, "wrong") for _ in range(5)][-1]


def test_signing_in_and_out_is_logged(clinician, client):
    assert sign_in("Clinician ", "wrong").status_code == 200
    assert sign_in("my secret in the wrong box").status_code == 200
    assert sign_in("Clinician ", client=client).status_code == 302
    client.post(reverse("logout"))
    assert list(AuditEvent.objects.order_by("pk").values_list("actor", "action")) == [
        ("clinician", "sign_in.failed"),
        ("clinician", "sign_in"),
        ("clinician", "sign_out"),
    ]


def test_repeated_failures_lock_that_account_alone_for_a_while(clinician, resident):
    for spelling in ["clinician", "CLINICIAN", "Clinician", "ｃｌｉｎｉｃｉａｎ"]:
        assert sign_in(spelling, "wrong").status_code == 200
    assert "Try again in 15 minutes" in sign_in("clinician", "wrong").text
    assert sign_in("clinician").status_code == 429
    assert sign_in("resident").status_code == 302
    assert AuditEvent.objects.filter(action="sign_in.locked_out").exists()

    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=16))
    assert sign_in("clinician").status_code == 302


def test_an_admin_sees_a_lockout_and_lifts_it(admin, clinician, client_for):
    lock_out("clinician")
    assert "Locked out" in client_for(admin).get(reverse("people")).text
    client_for(admin).post(reverse("unlock_person", args=[clinician.pk]))
    assert sign_in("clinician").status_code == 302


def test_a_person_without_a_role_is_told_so(make_user):
    make_user("newcomer")
    assert "no role yet" in sign_in("newcomer").text


@pytest.mark.parametrize(
    ("headers", "is_activity"),
    [({}, True), ({"HX-Request": "true"}, False), ({"Sec-Fetch-Mode": "cors"}, False)],
)
def test_activity_prolongs_a_sign_in_and_polling_does_not(clinician, client, headers, is_activity):
    sign_in("clinician", client=client)
    session = client.session
    session[ACTIVE_AT] = 0
    session.save()
    Session.objects.update(expire_date=timezone.now() + timedelta(minutes=1))
    assert client.get(reverse("password_change"), headers=headers).status_code == 200

    Session.objects.update(expire_date=F("expire_date") - timedelta(minutes=29))
    assert (client.get(reverse("password_change")).status_code == 200) is is_activity
    Session.objects.update(expire_date=F("expire_date") - timedelta(minutes=31))
    assert client.get(reverse("password_change")).url.startswith(reverse("login"))


def test_changing_ones_password_ends_the_other_sign_ins(clinician, client_for):
    here, elsewhere = client_for(clinician), client_for(clinician)
    page = reverse("password_change")

    def change(old, new):
        return here.post(page, {"old_password": old, "new_password1": new, "new_password2": new})

    assert "too short" in change(PASSWORD, "short").text
    assert "incorrectly" in change("wrong", NEW_PASSWORD).text
    assert change(PASSWORD, NEW_PASSWORD).status_code == 302
    assert (here.get(page).status_code, elsewhere.get(page).status_code) == (200, 302)
    assert sign_in("clinician", NEW_PASSWORD).status_code == 302


def test_a_password_from_an_admin_must_be_changed_first(admin, client_for, client):
    person = {"username": "Lin", "full_name": "林醫師", "roles": ["admin"], "password": PASSWORD}
    client_for(admin).post(reverse("add_person"), person)
    sign_in("lin", client=client)
    assert client.get(reverse("people")).url == reverse("password_change")
    new = {"old_password": PASSWORD, "new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
    client.post(reverse("password_change"), new)
    assert client.get(reverse("people")).status_code == 200


def test_the_first_admin_is_made_and_rescued_by_a_command(db, monkeypatch):
    def create_admin(password, *options):
        monkeypatch.setattr("sys.stdin", io.StringIO(f"{password}\n"))
        call_command("create_admin", "chief", *options, stdout=io.StringIO())

    with pytest.raises(CommandError, match="too short"):
        create_admin("")
    assert not User.objects.exists()
    create_admin(PASSWORD)
    assert (User.objects.get().roles, sign_in("chief").status_code) == (["admin"], 302)

    assert lock_out("chief").status_code == 429
    with pytest.raises(CommandError, match="--reset"):
        create_admin(NEW_PASSWORD)
    create_admin(NEW_PASSWORD, "--reset")
    assert sign_in("chief", NEW_PASSWORD).status_code == 302
