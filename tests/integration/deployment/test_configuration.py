import secrets
from importlib.util import find_spec

import pytest

from core.access.checks import directory_checks, production_checks
from tests.integration.deployment.installation import environment, medsum
from tests.support import missing

PRODUCTION = {
    "MEDSUM_PRODUCTION": "1",
    "MEDSUM_SECRET_KEY": secrets.token_hex(32),
    "MEDSUM_ALLOWED_HOSTS": "medsum.example.org",
}
SOUND = {
    "MEDSUM_PRODUCTION": True,
    "MEDSUM_ALLOWED_HOSTS": ["medsum.example.org"],
    "MEDSUM_LDAP_URL": "ldap://directory.example.org",
    "MEDSUM_LDAP_USER_BASE": "dc=example,dc=org",
}


@pytest.mark.processes
def test_production_settings_pass_djangos_deployment_checks(tmp_path):
    done = medsum(
        "check", "--deploy", "--fail-level=WARNING", env=environment(tmp_path, **PRODUCTION)
    )
    assert b"no issues" in done.stdout


@pytest.mark.processes
@pytest.mark.parametrize(
    ("name", "hint"),
    [("MEDSUM_SECRET_KEY", "openssl rand"), ("MEDSUM_ALLOWED_HOSTS", "HINT: Set MEDSUM_ALLOWED")],
)
def test_a_missing_setting_stops_start_up_with_a_hint(tmp_path, name, hint):
    done = medsum("init", env=environment(tmp_path, **PRODUCTION | {name: ""}), check=False)
    assert done.returncode == 1
    assert hint in done.stderr.decode()
    assert b"Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("MEDSUM_ALLOWED_HOSTS", ["https://medsum.example.org"], "access.E001"),
        ("MEDSUM_ALLOWED_HOSTS", ["*"], "access.E002"),
        ("DEBUG", True, "access.E003"),
        ("MEDSUM_LDAP_URL", "directory.example.org", "access.E010"),
        ("MEDSUM_LDAP_URL", "ldap://directory.example.org:port", "access.E010"),
        ("MEDSUM_LDAP_STARTTLS", False, "access.E011"),
        ("MEDSUM_LDAP_USER_BASE", "", "access.E013"),
        ("MEDSUM_LDAP_BIND_DN", "cn=reader", "access.E014"),
        ("MEDSUM_LDAP_CA_CERTS", "missing.pem", "access.E015"),
        ("MEDSUM_LDAP_ROLE_GROUPS", {"admin": "doctors"}, "access.E016"),
    ],
)
def test_each_faulty_setting_has_its_own_error(settings, name, value, error):
    if not find_spec("ldap3"):
        missing("the ldap extra")
    for setting in (SOUND | {name: value}).items():
        setattr(settings, *setting)
    assert [found.id for found in production_checks() + directory_checks()] == [error]
