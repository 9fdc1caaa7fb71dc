"""A client for Google Cloud Translation, version 2."""

import random
import re
import ssl
import time
from collections.abc import Callable, Iterator, Sequence

import httpx

from core.errors import UserError
from language.i18n import gettext as _

MAX_STRINGS = 128
MAX_CODE_POINTS = 5000
MAX_TRIES = 8  # The waits between them outlast the per-minute quota.
MAX_WAIT_SECONDS = 60.0
TIMEOUT_SECONDS = 20.0

_REASON = re.compile(r'"reason"\s*:\s*"(\w{1,60})"')


class GoogleError(UserError):
    """Google gave no usable answer, and asking again now would not help."""


class _PassingError(Exception):
    def __init__(self, cause: str, retry_after: float = 0.0) -> None:
        self.cause = cause
        self.retry_after = retry_after


def batches(texts: Sequence[str]) -> Iterator[list[str]]:
    """The texts in order, as many to a request as Google advises."""
    batch: list[str] = []
    size = 0
    for text in texts:
        if batch and (len(batch) == MAX_STRINGS or size + len(text) > MAX_CODE_POINTS):
            yield batch
            batch, size = [], 0
        batch.append(text)
        size += len(text)
    if batch:
        yield batch


class GoogleTranslator:
    def __init__(
        self,
        *,
        url: str,
        api_key: str,
        sleep: Callable[[float], None] = time.sleep,
        timeout: float = TIMEOUT_SECONDS,
    ) -> None:
        self._url = url
        self._api_key = api_key
        self._sleep = sleep
        self._timeout = timeout
        self._trust = ssl.create_default_context()  # The system's store has a proxy's own CA.

    def translate(self, batch: Sequence[str]) -> list[str]:
        """Traditional Chinese for each text of one batch; empty where Google gave none."""
        tries = 0
        while True:
            try:
                return self._ask(batch)
            except _PassingError as error:
                tries += 1
                if tries == MAX_TRIES:
                    raise GoogleError(
                        _("Google did not answer after %(tries)d tries (%(cause)s).")
                        % {"tries": tries, "cause": error.cause}
                    ) from None
                back_off = 2 ** (tries - 1) + random.random()
                self._sleep(min(max(back_off, error.retry_after), MAX_WAIT_SECONDS))

    def _ask(self, batch: Sequence[str]) -> list[str]:
        try:
            response = httpx.post(
                self._url,
                # In a header, the key stays out of logged addresses.
                headers={"X-goog-api-key": self._api_key},
                json={"q": list(batch), "source": "en", "target": "zh-TW", "format": "text"},
                timeout=self._timeout,
                verify=self._trust,
            )
        except httpx.RequestError as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                raise GoogleError(
                    _("Google's certificate is not trusted. Add your proxy's CA to the system.")
                ) from None
            raise _PassingError(type(error).__name__) from None
        _raise_for_status(response)
        try:
            texts = [t.get("translatedText", "") for t in response.json()["data"]["translations"]]
        except (ValueError, KeyError, TypeError, AttributeError):
            texts = []
        if len(texts) != len(batch) or not all(isinstance(text, str) for text in texts):
            raise GoogleError(_("Google's answer does not hold one translation for each pattern."))
        return texts


def _raise_for_status(response: httpx.Response) -> None:
    status = response.status_code
    if status == 200:
        return
    spent = response.text.lower() if status == 403 else ""
    if status == 429 or status >= 500 or "user rate limit exceeded" in spent:
        retry_after = response.headers.get("Retry-After", "")
        raise _PassingError(f"HTTP {status}", float(retry_after) if retry_after.isdecimal() else 0)
    if "daily limit exceeded" in spent:
        raise GoogleError(_("Google's daily quota is spent. Start again tomorrow to go on."))
    reasons = _REASON.findall(response.text)
    if {"SERVICE_DISABLED", "accessNotConfigured"}.intersection(reasons):
        raise GoogleError(
            _("The Cloud Translation API is not enabled in the key's Google project.")
        )
    if "BILLING_DISABLED" in reasons:
        raise GoogleError(_("Billing is not enabled in the key's Google project."))
    if reasons and "API_KEY_INVALID" not in reasons:
        message = _("Google refused the request (HTTP %(status)d): %(reason)s.")
        raise GoogleError(message % {"status": status, "reason": max(reasons, key=str.isupper)})
    raise GoogleError(
        _("Google refused the request (HTTP %(status)d). Check MEDSUM_GOOGLE_API_KEY.")
        % {"status": status}
    )
