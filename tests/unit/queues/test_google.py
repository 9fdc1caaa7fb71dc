import pytest

from annotate.queues.google import MAX_TRIES, GoogleError, GoogleTranslator, batches
from tests.fake_google import API_KEY, running_google


@pytest.fixture
def server():
    with running_google() as running:
        yield running


@pytest.fixture
def waits():
    return []


@pytest.fixture
def google(server, waits):
    return GoogleTranslator(url=server.url, api_key=API_KEY, sleep=waits.append)


def test_batches_keep_the_order_and_both_limits():
    texts = [str(number) for number in range(200)] + ["long " * 60] * 20

    cut = list(batches(texts))

    assert [text for batch in cut for text in batch] == texts
    assert [len(batch) for batch in cut] == [128, 87, 5]


def test_markup_characters_come_back_as_they_went(google):
    assert google.translate(["crohn's <x> & &lt;"]) == ["譯crohn's <x> & &lt;"]


def test_passing_failures_are_tried_again_after_growing_waits(google, server, waits):
    server.script = [(403, "User Rate Limit Exceeded"), (429, "Slow down"), (503, "Unavailable")]

    assert google.translate(["rest"]) == ["譯rest"]
    assert [int(wait) for wait in waits] == [1, 2, 4]


def test_a_timeout_is_tried_again(server, waits):
    server.script = ["hang"]
    google = GoogleTranslator(url=server.url, api_key=API_KEY, sleep=waits.append, timeout=0.3)

    assert google.translate(["rest"]) == ["譯rest"]
    assert waits


def test_it_gives_up_only_after_outlasting_the_per_minute_quota(google, server, waits):
    server.script = [(500, "Backend Error")] * MAX_TRIES

    with pytest.raises(GoogleError, match="HTTP 500"):
        google.translate(["rest"])
    assert sum(waits) > 60


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ((403, "Daily Limit Exceeded"), "daily quota"),
        ((403, "The API is not enabled"), "HTTP 403"),
        ((403, {"error": {"details": [{"reason": "SERVICE_DISABLED"}]}}), "API is not enabled"),
        ((403, {"error": {"details": [{"reason": "BILLING_DISABLED"}]}}), "Billing"),
        ((403, {"error": {"details": [{"reason": "API_KEY_IP_ADDRESS_BLOCKED"}]}}), "IP_ADDRESS"),
        ((400, "API key not valid"), "HTTP 400"),
        ((200, {"data": {"translations": []}}), "one translation for each"),
        ((200, ["unexpected"]), "one translation for each"),
    ],
)
def test_a_lasting_failure_stops_at_once(google, server, answer, reason):
    server.script = [answer]

    with pytest.raises(GoogleError, match=reason):
        google.translate(["rest"])
    assert len(server.requests) == 1
