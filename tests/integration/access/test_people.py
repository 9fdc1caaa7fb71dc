import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from core.access import services
from core.access.models import TemporaryPassword
from core.models import AuditEvent, User
from medsum_site.api.tokens import issue_token, valid_token
from tests.support import PASSWORD


@pytest.fixture
def change(admin, client_for):
    def post(person, **fields):
        form = {"form": "details", "full_name": "A Name", **fields}
        return client_for(admin).post(reverse("change_person", args=[person.pk]), form)

    return post


def test_a_change_of_roles_applies_at_once_and_is_logged(change, resident, client_for):
    signed_in = client_for(resident)
    assert signed_in.get(reverse("people")).status_code == 403
    change(resident, roles=["admin", "resident"], is_active="on")
    assert signed_in.get(reverse("people")).status_code == 200
    assert AuditEvent.objects.get(action="person.change").details["roles"] == ["resident", "admin"]

    change(resident, roles=["admin"])
    assert signed_in.get(reverse("people")).url.startswith(reverse("login"))


def test_switching_off_ends_sign_ins_and_tokens_for_good(change, resident, client_for):
    signed_in, key = client_for(resident), issue_token(account=resident, name="HIS", user=None)
    change(resident, roles=["resident"])
    change(resident, roles=["resident"], is_active="on")
    assert signed_in.get(reverse("password_change")).url.startswith(reverse("login"))
    assert valid_token(key) is None
    resident.refresh_from_db()
    assert client_for(resident).get(reverse("password_change")).status_code == 200


def test_a_stale_form_changes_nothing_and_shows_how_things_stand(change, resident):
    seen = services.state_of(resident)
    assert change(resident, roles=["resident"], seen=seen).status_code == 302
    refused = change(resident, roles=["resident"], is_active="on", seen=seen)
    resident.refresh_from_db()
    assert (refused.status_code, resident.is_active) == (409, False)
    assert "nothing was saved" in refused.text
    assert f'value="{services.state_of(resident)}"' in refused.text


@pytest.mark.parametrize("fields", [{"roles": ["admin"]}, {"roles": [], "is_active": "on"}])
def test_the_last_admin_cannot_be_removed(change, admin, fields):
    assert "only admin" in change(admin, **fields).text
    admin.refresh_from_db()
    assert (admin.is_active, admin.roles) == (True, ["admin"])


def test_an_admin_sets_a_temporary_password(change, resident):
    assert "too common" in change(resident, form="password", password="password1234").text
    change(resident, form="password", password="a lift to the ninth floor")
    assert TemporaryPassword.objects.get().user.check_password("a lift to the ninth floor")


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"username": "ADMIN"}, "already has this username"),
        ({"username": "two words"}, "valid username"),
        ({"password": ""}, "required"),
        ({"roles": ["owner"]}, "valid choice"),
    ],
)
def test_a_faulty_new_person_is_not_added(admin, client_for, fields, message):
    person = {"username": "lin", "full_name": "Lin", "roles": ["resident"], "password": PASSWORD}
    assert message in client_for(admin).post(reverse("add_person"), person | fields).text
    assert User.objects.count() == 1


def test_the_services_themselves_need_an_admin(clinician, resident):
    with pytest.raises(PermissionDenied):
        services.set_password(person=resident, password=PASSWORD, user=clinician)
    with pytest.raises(PermissionDenied):
        services.change_person(
            person=clinician, full_name="", roles=["admin"], is_active=True, user=clinician
        )
