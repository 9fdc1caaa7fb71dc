import pytest

from tests.integration.workbench.ward import colleague, draft, engine, submit, whole  # noqa: F401


@pytest.fixture
def open_editor(open_page, clinician):
    def open_as(summary_draft, user=clinician, **options):
        return open_page(user, f"/summaries/{summary_draft.pk}/", **options)

    return open_as


@pytest.fixture
def page(open_editor, draft):  # noqa: F811
    return open_editor(draft)
