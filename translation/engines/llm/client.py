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
from contextlib import suppress
from contextvars import copy_context
from typing import Any, NamedTuple

import httpx

from language.i18n import gettext as _
from translation.engines.base import EngineError
from translation.engines.generative import Reply
from translation.engines.outage import Outage

Message = Mapping[str, str]

PAUSES = (0.5, 2.0)  # Seconds before the second and the third try.
_LONGEST_PAUSE = 10.0
_LARGEST_ANSWER = 1024 * 1024
_CONNECT_SECONDS = 5
# Thinking can use up the whole budget. Each server has its own switch, and some refuse the others'.
_NO_EFFORT: dict[str, Any] = {"reasoning_effort": "none"}
_NO_THINKING: dict[str, Any] = {"chat_template_kwargs": {"enable_thinking": False}}
_SWITCHES: Sequence[Mapping[str, Any]] = (_NO_EFFORT | _NO_THINKING, _NO_THINKING, _NO_EFFORT, {})
_THINKING_TOKENS = 3000
_FAILURES_OF_AN_OUTAGE = 3  # Sentences in a row. One alone may be that sentence's doing.


class ChatOptions(NamedTuple):
    url: str
    model: str
    key: str = ""
    seconds: float = 30
    concurrency: int = 1
    allow_offsite: bool = False
    load_seconds: float = 600


class _BadRequestError(EngineError):
    """The server refused this request, and may well accept another."""


class _TooSlowError(EngineError):
    pass


class ChatClient:
    def __init__(self, options: ChatOptions, transport: httpx.BaseTransport | None = None) -> None:
        self.options = options
        self._http = httpx.Client(
            headers={b"Authorization": f"Bearer {options.key}".encode()} if options.key else {},
            verify=ssl.create_default_context(),  # The system's store has the hospital's own CA.
            # A proxy or a redirect could carry the text off site.
            trust_env=False,
            follow_redirects=False,
            transport=transport,
        )
        self._turns = threading.BoundedSemaphore(options.concurrency)
        self._outage = Outage()
        self._switches: Sequence[Mapping[str, Any]] = _SWITCHES
        self._thinking_tokens = 0
        self._failures = 0
        self._loading: threading.Thread | None = None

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
        request = self._request([{"role": "user", "content": "Say OK."}], 1)
        try:
            _reply(self._post(request, (), self.options.load_seconds))
        except EngineError as error:
            raise self._outage.begin(str(error)) from None
        self._outage.end()

    def complete(self, messages: Sequence[Message], max_tokens: int) -> Reply:
        with self._turns:
            self._outage.check()
            try:
                reply = self._accepted(self._request(messages, max_tokens + self._thinking_tokens))
                if not (reply.finished or reply.text or self._thinking_tokens):
                    self._thinking_tokens = _THINKING_TOKENS  # No switch stops this one thinking.
                    reply = self._accepted(self._request(messages, max_tokens + _THINKING_TOKENS))
            except _TooSlowError as error:
                raise self._let_it_load(str(error)) from None
        return reply

    def _accepted(self, request: Mapping[str, Any]) -> Reply:
        """With as many of the switches as this server takes."""
        *fewer, last = self._switches
        for switches in fewer:
            with suppress(_BadRequestError):
                return self._with(switches, request)
        return self._with(last, request)

    def _with(self, switches: Mapping[str, Any], request: Mapping[str, Any]) -> Reply:
        content = self._post({**request, **switches}, PAUSES, self.options.seconds)
        self._switches = [switches]
        return _reply(content)

    def _let_it_load(self, cause: str) -> EngineError:
        """Ollama stops loading a model when its caller leaves, so a caller stays, out of sight."""
        error = self._outage.begin(cause, self.options.load_seconds)
        if self._loading is None or not self._loading.is_alive():
            self._loading = threading.Thread(
                target=copy_context().run, args=[self._wait], daemon=True
            )
            self._loading.start()
        return error

    def _wait(self) -> None:
        with suppress(EngineError):
            self.probe()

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

    def _post(self, request: Mapping[str, Any], pauses: Sequence[float], seconds: float) -> bytes:
        status = 0
        for pause in (*pauses, None):
            asked_pause = 0.0
            try:
                response, content = self._send(request, seconds)
            except (httpx.TimeoutException, TimeoutError):
                raise _TooSlowError(_("The server did not answer in time.")) from None
            except httpx.HTTPError:
                cause, status = _("The server cannot be reached."), 0
            else:
                status = response.status_code
                if status == httpx.codes.OK:
                    self._failures = 0
                    return content
                cause = _status_cause(status)
                if status in (400, 413, 422):
                    raise _BadRequestError(cause)
                if status not in (408, 429) and status < 500:
                    break
                wait = response.headers.get("Retry-After", "")
                asked_pause = float(wait) if wait.isdecimal() else 0.0
            if pause is not None:
                time.sleep(min(max(pause, asked_pause), _LONGEST_PAUSE))
        self._failures += 1
        if status == httpx.codes.INTERNAL_SERVER_ERROR and self._failures < _FAILURES_OF_AN_OUTAGE:
            raise EngineError(cause)
        raise self._outage.begin(cause)

    def _send(self, request: Mapping[str, Any], seconds: float) -> tuple[httpx.Response, bytes]:
        # httpx times each read, so a trickling answer needs a deadline of its own.
        deadline = time.monotonic() + seconds
        url, timeout = (
            self._url("/chat/completions"),
            httpx.Timeout(seconds, connect=_CONNECT_SECONDS),
        )
        content = b""
        with self._http.stream("POST", url, json=request, timeout=timeout) as response:
            for chunk in response.iter_bytes():
                content += chunk
                if time.monotonic() > deadline:
                    raise TimeoutError
                if len(content) > _LARGEST_ANSWER:
                    raise EngineError(_("The server's answer is larger than 1 MB."))
        return response, content


def _reply(content: bytes) -> Reply:
    try:
        choice = json.loads(content)["choices"][0]
        text = (choice["message"]["content"] or "").rpartition("</think>")[2].strip()
        if "<think>" in text:
            return Reply("", finished=False)
        return Reply(text, choice.get("finish_reason") == "stop")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise EngineError(_("The server's answer is not a chat completion.")) from None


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
