"""A local server that answers as Google Cloud Translation v2 is documented to."""

import html
import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

API_KEY = "key-for-tests"


class FakeGoogle(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/language/translate/v2"
        self.dictionary = {}
        self.requests = []
        # For each coming request: None to answer it, "hang", or (status, message or whole body).
        self.script = []

    def answer(self, body, headers):
        self.requests.append(body)
        step = self.script.pop(0) if self.script else None
        if step == "hang":
            time.sleep(0.6)
        elif step:
            return step
        if headers.get("X-goog-api-key") != API_KEY:
            return 400, "API key not valid"
        if len(body["q"]) > 128 or int(headers["Content-Length"]) > 100_000:
            return 400, "INVALID_ARGUMENT"
        if body["target"] != "zh-TW":
            return 400, "Invalid Value"
        texts = [self.dictionary.get(text, f"譯{text}") for text in body["q"]]
        if body.get("format", "html") == "html":
            texts = map(html.escape, texts)
        return 200, {"data": {"translations": [{"translatedText": text} for text in texts]}}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status, answer = self.server.answer(body, self.headers)
        if isinstance(answer, str):
            answer = {"error": {"code": status, "message": answer}}
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *args):
        pass


@contextmanager
def running_google():
    with FakeGoogle() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
