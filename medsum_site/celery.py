"""The Celery app. Its only tasks are in `core.tasks`."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "medsum_site.settings")

app = Celery("medsum", include=["core.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
