import pytest
from django.template import Context, Template

from core.models import Job

pytestmark = pytest.mark.django_db


def test_health_needs_no_sign_in(client):
    assert client.get("/healthz").json() == {"status": "ok"}


def test_an_expired_sign_in_redirects_a_page_but_not_a_script(client):
    assert client.get("/").url.startswith("/sign-in/")
    assert client.get("/", headers={"HX-Request": "true"}).status_code == 401


def test_an_account_without_a_role_opens_nothing(client_for, make_user):
    assert client_for(make_user("nobody")).get("/").status_code == 403


@pytest.mark.parametrize("role", ["resident", "visiting_staff", "clinician", "admin"])
def test_home_leads_each_role_to_a_page_it_may_open(client_for, make_user, role):
    assert client_for(make_user("someone", role)).get("/", follow=True).status_code == 200


@pytest.mark.parametrize("language", ["zh-TW", "zh-Hant"])
def test_a_taiwanese_browser_gets_chinese(client, language):
    page = client.get("/sign-in/", headers={"Accept-Language": language})
    assert "跳至主要內容" in page.text


def test_progress_is_polled_until_the_job_ends(client_for, clinician):
    job = Job.objects.create(kind="test", status="running", done=3, total=12)
    client, url = client_for(clinician), f"/jobs/{job.pk}/"
    assert 'value="25"' in client.get(url).text
    Job.objects.update(status="done")
    assert client.get(url).headers["HX-Refresh"] == "true"


def test_charts_scale_to_their_data_and_escape_names():
    template = Template("{% load medsum %}{% line_chart lines 'a' %}{% bar_chart bars 'b' %}")
    page = template.render(
        Context({"lines": {"<b>": [(0, 0), (8, 40)]}, "bars": [("x", 1), ("y", 4)]})
    )
    assert 'points="56.0,232.0 608.0,14.0"' in page
    assert 'width="25.0%"' in page
    assert "<b>" not in page
