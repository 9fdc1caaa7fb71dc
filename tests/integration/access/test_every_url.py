"""Every address, as every role and as nobody."""

import re
from copy import deepcopy
from http.cookies import SimpleCookie

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from core.models import AuditEvent
from core.permissions import may_open
from core.roles import Role
from medsum_site.api.tokens import issue_token
from tests.sample_site import MARKER, fill_site

RESIDENT, STAFF, CLINICIAN, ADMIN = Role.values
NOBODY = "nobody"
SIGNED_IN = set(Role.values)
ANYBODY = {*SIGNED_IN, NOBODY}

# The most that each area may allow, written apart from the views so that it can disagree with
# them. The first match counts, and an address that matches nothing fails.
POLICY = {
    r"/(healthz|language/|sign-in/(state/)?|sign-out/)$": ANYBODY,
    r"/(|password/|jobs/1/)$": SIGNED_IN,
    r"/summaries/.*(release|withdraw|save|override|new|english|join)/$": {CLINICIAN},
    r"/summaries/|/corpus/1/|/learning/memory/(?!ex)": {CLINICIAN, ADMIN},
    r"/queues/class/": {RESIDENT},
    r"/queues/lexical/": {STAFF},
    r"/queues/(items|clusters)/": {RESIDENT, STAFF, ADMIN},
    r"/queues/reports/|/learning/quality": {STAFF, ADMIN},
    r"/(terms|queues/patterns)/(1/|new/|counts/|export/)?$": SIGNED_IN,
    r"/(instructions/(export/)?|sheets/plain-words/)$": SIGNED_IN,
    r"/(instructions|sheets/plain-words)/": {STAFF, ADMIN},
    r"/sheets/hospital/": {ADMIN},
    r"/terms/(?!imports)": {STAFF, ADMIN},
    r"/erasure/discard/": {CLINICIAN},
    r"/(erasure|people|audit|corpus|mining|engines|learning|queues|terms)/": {ADMIN},
    r"/api/(schema|docs)/$": ANYBODY,
    r"/api/v1/summaries/": {CLINICIAN, ADMIN},
    r"/api/(tokens/|v1/(runs/|queues/submitted/|patterns/1/))": {ADMIN},
    r"/api/v1/(reports/|terms/1/)": {STAFF, ADMIN},
    r"/api/v1/queues/": {RESIDENT, STAFF},
    r"/api/v1/(terms/|patterns/|1)$": SIGNED_IN,
}
ARGUMENTS = {"table_format": "tsv", "name": "coverage", "code": "vi"}


def addresses(resolver=None, namespace="", inherited=()):
    for entry in (resolver or get_resolver()).url_patterns:
        names = (*inherited, *entry.pattern.regex.groupindex)
        if isinstance(entry, URLResolver):
            inner = f"{namespace}{entry.namespace}:" if entry.namespace else namespace
            yield from addresses(entry, inner, names)
        else:
            arguments = {name: ARGUMENTS.get(name, 1) for name in names}
            yield reverse(f"{namespace}{entry.name}", kwargs=arguments), entry.callback


def visit(client, cookies, method, path):
    """The answer, and the events logged about summaries. Nothing that it changes is kept."""
    client.cookies = deepcopy(cookies)  # The last visit may have signed out.
    about_summaries = AuditEvent.objects.filter(subject_type="summary")
    with transaction.atomic():
        before = about_summaries.count()
        response = getattr(client, method)(path, {"release": 1} if "printing" in path else {})
        logged = about_summaries.count() - before
        transaction.set_rollback(True)
    return response, logged


def is_refusal(response):
    to_sign_in = response.get("Location", "").startswith(reverse("login") + "?")
    return response.status_code in (401, 403) or to_sign_in


def faults(role, person, path, view, response, logged):
    allowed = next((roles for area, roles in POLICY.items() if re.match(area, path)), set())
    body = response.getvalue().decode(errors="ignore")
    if not allowed:
        yield "is in no area of the policy"
    # The API answers a method that it lacks before it looks at roles.
    is_unserved = path.startswith("/api/v1/") and response.status_code == 405
    if role not in allowed and not (is_refusal(response) or is_unserved):
        yield f"is not refused but answered with {response.status_code}"
    if person and may_open(person, view) and response.status_code == 401:
        yield "asks for a sign-in"
    if response.status_code >= 500:
        yield "fails"
    if MARKER in body and role not in (CLINICIAN, ADMIN):
        yield "shows the patient"
    is_whole = "<html" in body or "Content-Disposition" in response or path.startswith("/api/")
    if is_whole and "Brief History" in body and f"{MARKER} had" in body and not logged:
        yield "shows a summary without logging it"
    if "no-store" not in response.get("Cache-Control", ""):
        yield "may be cached"
    policy = response.get("Content-Security-Policy", "")
    if "default-src 'none'" not in policy or "unsafe" in policy:
        yield "lacks the strict content security policy"
    if "text/html" in response.get("Content-Type", "") and re.search(
        r"<style|<script>|<[^<>]+\s(style|on[a-z]+|hx-on[^=]*)=", body
    ):
        yield "has inline script or style"


@pytest.mark.django_db(transaction=True, reset_sequences=True)
def test_each_role_reaches_its_own_pages_and_no_others(client_for):
    people = fill_site()  # The first of everything has the id 1.
    client = Client(raise_request_exception=False)
    found, opened = [], set()
    for role, person in {**people, NOBODY: None}.items():
        cookies = client_for(person).cookies if person else SimpleCookie()
        token = issue_token(account=person, name="walk", user=None) if person else "none"
        client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {token}"
        for path, view in addresses():
            for method in ("get", "post"):
                response, logged = visit(client, cookies, method, path)
                found += [
                    f"{method} {path} as {role} {fault}"
                    for fault in faults(role, person, path, view, response, logged)
                ]
                if not is_refusal(response):
                    opened.add(path)
                if logged:
                    opened.add((role, path))
                if is_refusal(response) and not getattr(view, "is_public", False):
                    break  # The middleware refused, and it does not look at the method.
    assert not found, "\n".join(found)
    assert [path for path, _ in addresses() if path not in opened] == []
    for page in ["", "copy/", "copy/printing/", "copy.docx", "copy.txt"]:
        assert (CLINICIAN, f"/summaries/1/{page}") in opened, f"{page} is not logged"
