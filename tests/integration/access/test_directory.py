"""Sign-in against a real OpenLDAP server."""

import socket
import subprocess
import time
from types import SimpleNamespace

import pytest
from axes.models import AccessAttempt
from django.test import Client
from django.urls import reverse

from core.access import services
from core.models import User
from tests.support import PASSWORD, free_port, missing, program

pytestmark = pytest.mark.processes

BASE = "dc=example,dc=org"
INTEGER = "1.3.6.1.4.1.1466.115.121.1.27"
SECRET = "目錄 pass word"
CONFIGURATION = """
include /etc/ldap/schema/core.schema
include /etc/ldap/schema/cosine.schema
include /etc/ldap/schema/inetorgperson.schema
attributetype ( 1.2.840.113556.1.4.98 NAME 'primaryGroupID' SYNTAX {integer} )
attributetype ( 1.2.840.113556.1.4.1412 NAME 'primaryGroupToken' SYNTAX {integer} )
modulepath /usr/lib/ldap
moduleload back_mdb
allow bind_anon_dn
TLSCertificateFile {folder}/cert.pem
TLSCertificateKeyFile {folder}/key.pem
database mdb
suffix "{base}"
directory {folder}
access to * by users read by anonymous auth
"""


def entries():
    yield f"dn: {BASE}\nobjectClass: domain\ndc: example"
    for uid, name in [
        ("reader", "Reader"),
        ("lin", "林美玲 (GS)"),
        ("wu", "Wu"),
        ("admin", "Other"),
    ]:
        yield (
            f"dn: cn={name},{BASE}\nobjectClass: inetOrgPerson\nuid: {uid}\ncn: {name}\nsn: x\n"
            f"userPassword: {SECRET}"
        )
    for group, member in [("doctors", "林美玲 (GS)"), ("chiefs", "Other")]:
        yield f"dn: cn={group},{BASE}\nobjectClass: groupOfNames\nmember: cn={member},{BASE}"
    # As Active Directory keeps a primary group: not among the group's members.
    yield (
        f"dn: cn=Ho,{BASE}\nobjectClass: inetOrgPerson\nobjectClass: extensibleObject\nuid: ho\n"
        f"cn: Ho\nsn: x\nuserPassword: {SECRET}\nprimaryGroupID: 1105"
    )
    yield (
        f"dn: cn=house staff,{BASE}\nobjectClass: groupOfNames\nobjectClass: extensibleObject\n"
        f"member: cn=Other,{BASE}\nprimaryGroupToken: 1105"
    )


@pytest.fixture(scope="module")
def slapd(tmp_path_factory):
    try:
        import ldap3  # noqa: F401
    except ImportError:
        missing("the ldap extra")
    slapd, slapadd, openssl = program("slapd"), program("slapadd"), program("openssl")
    folder = tmp_path_factory.mktemp("slapd")
    certificate = "req -x509 -newkey rsa:2048 -nodes -days 2 -keyout key.pem -out cert.pem"
    names = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    subprocess.run(
        [openssl, *certificate.split(), *names], cwd=folder, check=True, capture_output=True
    )
    configuration = folder / "slapd.conf"
    configuration.write_text(CONFIGURATION.format(folder=folder, base=BASE, integer=INTEGER))
    subprocess.run(
        [slapadd, "-f", configuration], input="\n\n".join(entries()).encode(), check=True
    )
    port, tls_port = free_port(), free_port()
    listeners = f"ldap://127.0.0.1:{port} ldaps://127.0.0.1:{tls_port}"
    with subprocess.Popen([slapd, "-d", "0", "-f", configuration, "-h", listeners]) as server:
        try:
            for _ in range(200):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", tls_port)) == 0:
                        break
                time.sleep(0.05)
            yield SimpleNamespace(port=port, tls_port=tls_port, certificate=folder / "cert.pem")
        finally:
            server.terminate()


@pytest.fixture(autouse=True)
def _use_the_directory(slapd, settings, db):
    settings.MEDSUM_LDAP_URL = f"ldap://localhost:{slapd.port}"
    settings.MEDSUM_LDAP_CA_CERTS = str(slapd.certificate)
    settings.MEDSUM_LDAP_BIND_DN = f"cn=Reader,{BASE}"
    settings.MEDSUM_LDAP_BIND_PASSWORD = SECRET
    settings.MEDSUM_LDAP_USER_BASE = BASE
    settings.MEDSUM_LDAP_ROLE_GROUPS = {
        "clinician": f"cn=doctors,{BASE}",
        "admin": f"cn=chiefs,{BASE}",
    }


def sign_in(username, password=SECRET):
    return Client().post(reverse("login"), {"username": username, "password": password})


def add(username, *roles):
    return services.add_person(
        username=username, full_name="", roles=roles, password=None, user=None
    )


@pytest.mark.parametrize("transport", ["starttls", "ldaps"])
def test_a_member_of_a_group_gets_an_account_with_its_role(slapd, settings, transport):
    if transport == "ldaps":
        settings.MEDSUM_LDAP_URL = f"ldaps://localhost:{slapd.tls_port}/"
    assert sign_in("LIN").status_code == 302
    lin = User.objects.get()
    assert (lin.username, lin.full_name, lin.roles) == ("lin", "林美玲 (GS)", ["clinician"])
    assert not lin.has_usable_password()


@pytest.mark.parametrize(
    ("username", "password"),
    [("lin", "wrong"), ("lin", ""), ("li*", SECRET), ("nobody", SECRET), ("wu", SECRET)],
)
def test_nobody_else_gets_in(username, password):
    assert sign_in(username, password).status_code == 200
    assert not User.objects.exists()


def test_loose_names_a_deleted_group_and_a_primary_group(settings, caplog):
    settings.MEDSUM_LDAP_USER_BASE = "dc=example , dc = org"
    settings.MEDSUM_LDAP_ROLE_GROUPS = {
        "admin": f"cn=deleted,{BASE}",
        "clinician": "cn=doctors, dc=example, dc=org",
        "resident": "cn=house staff, dc=example, dc=org",
    }
    assert sign_in("lin").status_code == sign_in("ho").status_code == 302
    roles = dict(User.objects.values_list("username", "roles"))
    assert roles == {"lin": ["clinician"], "ho": ["resident"]}
    assert "no group cn=deleted" in caplog.text


def test_leaving_a_group_ends_its_role_but_not_one_that_an_admin_gave():
    wu = add("wu", "clinician", "resident")
    assert sign_in("wu").status_code == 302
    wu.refresh_from_db()
    assert wu.roles == ["resident"]


def test_the_directory_opens_neither_a_local_account_nor_a_switched_off_one(admin):
    assert (sign_in("admin").status_code, sign_in("admin", PASSWORD).status_code) == (200, 302)
    User.objects.filter(pk=add("lin").pk).update(is_active=False)
    assert sign_in("lin").status_code == 200


def test_directory_accounts_lock_out_too():
    for _ in range(5):
        sign_in("lin", "wrong")
    assert sign_in("lin").status_code == 429


@pytest.mark.parametrize("fault", ["down", "untrusted", "wrong name", "wrong reader"])
def test_a_directory_fault_is_named_and_locks_nobody_out(slapd, settings, admin, caplog, fault):
    name, value, cause = {
        "down": ("MEDSUM_LDAP_URL", f"ldap://127.0.0.1:{free_port()}", "refused"),
        "untrusted": ("MEDSUM_LDAP_CA_CERTS", "", "certificate verify failed"),
        "wrong name": ("MEDSUM_LDAP_URL", f"ldaps://127.0.0.1:{slapd.tls_port}", "match"),
        "wrong reader": ("MEDSUM_LDAP_BIND_PASSWORD", "stale", "refused MEDSUM_LDAP_BIND_DN"),
    }[fault]
    setattr(settings, name, value)
    assert "directory cannot be reached" in sign_in("lin").text
    assert cause in caplog.text
    assert not AccessAttempt.objects.exists()
    assert sign_in("admin", PASSWORD).status_code == 302
