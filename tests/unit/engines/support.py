"""What the engines' tests share."""

import json
import os
import threading
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from language.entries import Entry
from language.lexicon import Lexicon
from language.slots import SlotClass
from language.standing import Standing
from language.tagger import Tagger
from patterns.book import Pattern, PatternBook
from terminology.starter import starter_entries
from translation.engines.base import Request
from translation.pipeline.forcing import approved_patterns

PATTERNS = PatternBook(
    [
        Pattern.parse("SURGERY was performed on DATE", "在DATE施行SURGERY"),
        Pattern.parse("in stable condition", "病況穩定"),
    ]
)


@cache
def tagger():
    approved = Entry("Port-A implantation", SlotClass.SURGERY, "人工血管置放術", Standing.APPROVED)
    return Tagger(Lexicon([approved, *starter_entries()]))


def request_for(english, **context):
    tagged = tagger().tag(english)
    return Request(tagged, *approved_patterns(tagged, PATTERNS), **context)


def moses_binary():
    return os.environ.get("MEDSUM_MOSES_BIN") or pytest.skip("needs Moses: set MEDSUM_MOSES_BIN")


def completion(content, finish_reason="stop"):
    return {"choices": [{"message": {"content": content}, "finish_reason": finish_reason}]}


@contextmanager
def chat_server(answer):
    """The URL of a loopback chat server. `answer` turns a prompt's text into a completion's."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            body = json.dumps(completion(answer(asked["messages"][-1]["content"]))).encode()
            self.send_response(200 if self.path == "/v1/chat/completions" else 404)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()
