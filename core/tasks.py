"""The one Celery task: it runs the job whose id it is given."""

from celery import shared_task
from django.db import close_old_connections

from core import jobs


@shared_task(name="core.run_job")
def run_job(job_id: int) -> None:
    close_old_connections()
    jobs.run(job_id)
