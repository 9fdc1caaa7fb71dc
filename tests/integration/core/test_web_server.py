import tempfile
import threading

import httpx
from django.http import HttpResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt

from core.files import MEGABYTE
from core.permissions import public
from medsum_site.processes import LOOPBACK, web_server

echo = public(csrf_exempt(lambda request: HttpResponse(request.FILES["file"].read())))
urlpatterns = [path("", echo)]


def test_a_large_upload_and_download_touch_no_temporary_file(settings, monkeypatch, tmp_path, db):
    settings.ROOT_URLCONF = __name__
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    server, content = web_server(LOOPBACK, 0, threads=1), b"x" * 5 * MEGABYTE
    (thread := threading.Thread(target=server.run, daemon=True)).start()
    try:
        address = f"http://{LOOPBACK}:{server.effective_port}/"
        answer = httpx.post(address, files={"file": content}, trust_env=False, timeout=60)
    finally:
        server.trigger.pull_trigger(server.close)
        thread.join()
        server.task_dispatcher.shutdown()
    assert answer.content == content
