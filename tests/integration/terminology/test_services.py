import pytest
from django.core.exceptions import PermissionDenied
from django.db import transaction

from core.errors import ConflictError, InputError
from core.jobs import finish_here
from terminology import corpus, live, selectors, services
from terminology.models import Term

ZORBITIS = {"english": "zorbitis", "slot_class": "DIAGNOSIS", "chinese": "佐氏炎"}


def test_another_process_catches_up_without_rebuilding(admin, django_assert_num_queries):
    services.save_term(**ZORBITIS | {"english": "zorboma"}, user=admin)
    elsewhere = live._LiveTagger()
    before = elsewhere.get()
    with django_assert_num_queries(1):
        assert elsewhere.get() is before
    term = services.save_term(**ZORBITIS, user=admin)
    assert elsewhere.get().tag("zorbitis").slots[0].term_id == term.pk
    services.reject_term(term=term, user=admin)
    assert elsewhere.get().tag("zorbitis").slots == []
    assert elsewhere.get().lexicon is before.lexicon


def test_a_term_that_was_rolled_back_is_forgotten(admin, chinese_of):
    services.save_term(**ZORBITIS | {"english": "zorboma"}, user=admin)
    with transaction.atomic():
        services.save_term(**ZORBITIS, user=admin)
        assert chinese_of("zorbitis") == ["佐氏炎"]
        transaction.set_rollback(True)
    services.save_term(**ZORBITIS | {"english": "zorbosis"}, user=admin)
    assert chinese_of("zorbitis") == []


def test_a_proposal_is_used_only_once_approved(clinician, visiting_staff, chinese_of):
    term = services.propose_term(**ZORBITIS, user=clinician)
    assert services.propose_term(**ZORBITIS, user=None) == term
    assert chinese_of("zorbitis") == []
    with pytest.raises(PermissionDenied):
        services.approve_term(term=term, user=clinician)
    services.approve_term(term=term, user=visiting_staff)
    assert chinese_of("zorbitis") == ["佐氏炎"]


def test_only_a_person_can_ask_again_for_a_rejected_term(import_rows, clinician, chinese_of):
    import_rows("zorbitis,DIAGNOSIS,佐氏炎")
    services.reject_term(term=Term.objects.get(), user=None)
    assert services.propose_term(**ZORBITIS, user=None).standing == "rejected"
    assert services.propose_term(**ZORBITIS, user=clinician).standing == "submitted"
    assert chinese_of("zorbitis") == []


@pytest.mark.parametrize(
    "change", [{"english": " - "}, {"slot_class": "PLANT"}, {"chinese": "佐" * 301}]
)
def test_a_bad_term_is_refused(admin, change):
    with pytest.raises(InputError):
        services.save_term(**ZORBITIS | change, user=admin)


def test_a_stale_edit_is_refused(admin):
    term = services.save_term(**ZORBITIS, user=admin)
    seen = term.revision
    services.reject_term(term=term, user=admin)
    with pytest.raises(ConflictError):
        services.save_term(**ZORBITIS, term=term, seen_revision=seen, user=admin)


def test_the_queue_follows_the_corpus_and_a_choice_settles_a_term(
    import_rows, chinese_of, monkeypatch
):
    import_rows(*(f"{name},DIAGNOSIS,{zh}" for name in ("azorb", "bzorb") for zh in "甲乙"))
    sentences = ["azorb", *["bzorbs with Quuxine"] * 3, "Mr. Rarename"]
    lines = [corpus.Line(text, patient) for patient, text in enumerate(sentences)]
    monkeypatch.setattr(corpus, "_providers", [lambda: lines])
    finish_here(services.start_count(user=None))
    assert list(selectors.keys_with_several_translations()) == [("bzorb", 3), ("azorb", 1)]
    assert [word.written for word in selectors.unknown_words()] == ["Quuxine"]

    services.approve_term(term=Term.objects.get(key="bzorb", chinese="乙"), user=None, alone=True)
    assert chinese_of("bzorb") == ["乙"]
    assert list(selectors.keys_with_several_translations()) == [("azorb", 1)]
    import_rows("bzorb,DIAGNOSIS,丙", name="later.csv")
    assert chinese_of("bzorb") == ["乙"]
    assert len(selectors.keys_with_several_translations()) == 2


def test_translations_kept_as_meanings_are_flagged(import_rows):
    import_rows("zorbectomy,SURGERY,甲術", "zorbectomy,SURGERY,乙術")
    assert selectors.current_tagger().tag("zorbectomy").flags == ()
    services.keep_all_meanings(term=Term.objects.get(chinese="乙術"), user=None)
    (flag,) = selectors.current_tagger().tag("zorbectomy").flags
    assert (flag.params["reading"], flag.params["others"]) == ("乙術", "甲術")
    assert not selectors.keys_with_several_translations()
