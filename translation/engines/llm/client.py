"""A client for `POST /v1/chat/completions`, as Ollama, vLLM and llama.cpp serve it.

No error quotes the server: its answers may repeat the prompt, which holds patient text.
"""

import ipaddress
import json
import socket
import ssl
import threading
import time
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import httpx

from language.i18n import gettext as _
from translation.engines.base import EngineError
from translation.engines.outage import Outage

Message = Mapping[str, str]

PAUSES = (0.5, 2.0)  # Seconds before the second and the third try.
_LONGEST_PAUSE = 10.0
_LARGEST_ANSWER = 1024 * 1024
_CONNECT_SECONDS = 5
# Thinking can use up the whole budget. Each server has its own switch, and some refuse the others'.
_NO_THINKING = {"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False}}


class ChatOptions(NamedTuple):
    url: str
    model: str
    key: str = ""
    seconds: float = 60
    concurrency: int = 4
    allow_offsite: bool = False


class Reply(NamedTuple):
    text: str
    finished: bool


class _RefusedError(EngineError):
    """The server refused this request, and may well accept another."""


class ChatClient:
    def __init__(self, options: ChatOptions, transport: httpx.BaseTransport | None = None) -> None:
        self.options = options
        self._http = httpx.Client(
            headers={b"Authorization": f"Bearer {options.key}".encode()} if options.key else {},
            timeout=httpx.Timeout(options.seconds, connect=_CONNECT_SECONDS),
            verify=ssl.create_default_context(),  # The system's store has the hospital's own CA.
            # A proxy or a redirect could carry the text off site.
            trust_env=False,
            follow_redirects=False,
            transport=transport,
        )
        self._turns = threading.BoundedSemaphore(options.concurrency)
        self._outage = Outage()
        self._switches: Mapping[str, Any] = _NO_THINKING

    def check_address(self) -> None:
        """Refuses a server that is not on the hospital's network, unless that was allowed."""
        url = self._url("")
        if self.options.allow_offsite:
            return
        if self.options.model.lower().endswith((":cloud", "-cloud")):
            raise EngineError(_offsite(self.options.model))  # A local Ollama relays these.
        try:
            found = socket.getaddrinfo(url.host, None, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError):
            raise EngineError(_("The name %(host)s is not known.") % {"host": url.host}) from None
        if not all(is_on_site(str(address[4][0])) for address in found):
            raise EngineError(_offsite(url.host))

    def probe(self) -> None:
        """One try, with no patient text. Only a completion shows that the model is loaded."""
        self._outage.end()
        self._post(self._request([{"role": "user", "content": "Say OK."}], 1), pauses=())

    def complete(self, messages: Sequence[Message], max_tokens: int) -> Reply:
        request = self._request(messages, max_tokens)
        with self._turns:
            switches = self._switches
            try:
                content = self._post({**request, **switches}, PAUSES)
            except _RefusedError:
                if not switches:
                    raise
                content = self._post(request, PAUSES)
                self._switches = {}
        try:
            choice = json.loads(content)["choices"][0]
            text = (choice["message"]["content"] or "").rpartition("</think>")[2].strip()
            return Reply(text, choice.get("finish_reason") == "stop" and "<think>" not in text)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise EngineError(_("The server's answer is not a chat completion.")) from None

    def _request(self, messages: Sequence[Message], max_tokens: int) -> dict[str, Any]:
        return {
            "model": self.options.model,
            "messages": messages,
            "temperature": 0,
            "max_tokens": max_tokens,
            "stream": False,
        }

    def _url(self, path: str) -> httpx.URL:
        try:
            url = httpx.URL(self.options.url.rstrip("/") + path)
        except httpx.InvalidURL:
            url = httpx.URL()
        if url.scheme not in ("http", "https") or not url.host:
            raise EngineError(_("MEDSUM_LLM_URL must start with http:// or https://."))
        return url

    def _post(self, request: Mapping[str, Any], pauses: Sequence[float]) -> bytes:
        timeouts = 0
        for pause in (*pauses, None):
            self._outage.check()
            asked_pause = 0.0
            try:
                response, content = self._send(request)
            except (httpx.TimeoutException, TimeoutError):
                cause = _("The server did not answer in time.")
                if (timeouts := timeouts + 1) > 1:
                    break
            except httpx.HTTPError:
                cause = _("The server cannot be reached.")
            else:
                status = response.status_code
                if status == httpx.codes.OK:
                    return content
                cause = _status_cause(status)
                if status in (400, 413, 422):
                    raise _RefusedError(cause)
                if status not in (408, 429) and status < 500:
                    break
                wait = response.headers.get("Retry-After", "")
                asked_pause = float(wait) if wait.isdecimal() else 0.0
            if pause is not None:
                time.sleep(min(max(pause, asked_pause), _LONGEST_PAUSE))
        raise self._outage.begin(cause)

    def _send(self, request: Mapping[str, Any]) -> tuple[httpx.Response, bytes]:
        # httpx times each read, so a trickling answer needs a deadline of its own.
        deadline = time.monotonic() + self.options.seconds
        content = b""
        with self._http.stream("POST", self._url("/chat/completions"), json=request) as response:
            for chunk in response.iter_bytes():
                content += chunk
                if time.monotonic() > deadline:
                    raise TimeoutError
                if len(content) > _LARGEST_ANSWER:
                    raise EngineError(_("The server's answer is larger than 1 MB."))
        return response, content


def is_on_site(address: str) -> bool:
    """Whether an IP address is this machine's or a private network's."""
    parsed = ipaddress.ip_address(address)
    parsed = getattr(parsed, "ipv4_mapped", None) or parsed
    return not (parsed.is_global or parsed.is_link_local or parsed.is_multicast)


def _offsite(name: str) -> str:
    return _(
        "%(name)s is outside the hospital's network, so no patient text is sent to it. "
        "To allow it, set MEDSUM_LLM_ALLOW_OFFSITE=1."
    ) % {"name": name}


def _status_cause(status: int) -> str:
    if status in (401, 403):
        return _("The server refused the key. Check MEDSUM_LLM_KEY.")
    if status == 404:
        return _("The server has no such model or path. Check MEDSUM_LLM_MODEL and MEDSUM_LLM_URL.")
    return _("The server answered with status %(status)d.") % {"status": status}
