import pytest
from django.urls import reverse

from patterns.mining import services
from patterns.mining.models import Run
from patterns.services import approve_translations
from summaries.services import add_summary

FORM = {
    "min_count": 2,
    "parser": "spacy",
    "seed": 0,
    "clustering": "shared_frame",
    "queue_order": "frequency",
}


@pytest.fixture
def site(admin, client_for):
    return client_for(admin)


def test_the_form_starts_a_run_with_its_choices(corpus, site):
    response = site.post(reverse("mining:start"), FORM | {"sections": ["course"]}, follow=True)
    run = Run.objects.get()
    assert (run.scope["sections"], run.clustering) == (["course"], "shared_frame")
    assert "Waiting for a worker" in response.text
    assert "Another run is under way" in site.post(reverse("mining:start"), FORM).text


def test_a_run_without_a_parser_says_so_and_how_to_get_one(corpus, parser, site):
    parser.version = None
    run = services.mine_and_wait()
    for url in (reverse("mining:run", args=[run.pk]), reverse("mining:start")):
        page = site.get(url).text
        assert "boundary words" in page and "medsum get_parser" in page


def test_patterns_are_searched_by_post_and_show_their_translation(corpus, site, admin):
    run = services.mine_and_wait()
    approve_translations(translations={"TEST was performed on DATE": "DATE做TEST"}, user=admin)
    response = site.post(reverse("mining:patterns", args=[run.pk]), {"text": "檢驗 Performed"})
    assert [p.chinese for p in response.context["page"]] == ["DATE做TEST"]


@pytest.mark.parametrize("query", ["?kind=x&order=99&page=z", "?kind=covered&order=2"])
def test_lists_take_few_queries_whatever_is_asked(
    corpus, site, query, django_assert_max_num_queries
):
    run = services.mine_and_wait()
    with django_assert_max_num_queries(10):
        response = site.get(reverse("mining:patterns", args=[run.pk]) + query)
    assert response.context["page"].paginator.count


def test_markup_in_a_summary_stays_text(parser, site):
    for who in ("She", "He"):
        add_summary(text=f"{who} wrote <b>bold<i>words here.", user=None)
    run = services.mine_and_wait(min_count=1, parser="none")
    pattern = run.patterns.filter(key__contains="<").first()
    page = site.get(reverse("mining:pattern", args=[pattern.pk])).text
    assert "&lt;" in page and "<b>" not in page and "< b" not in page and "< i" not in page
