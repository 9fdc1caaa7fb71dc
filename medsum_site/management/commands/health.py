from typing import Any

from django.conf import settings

from core.commands import MedSumCommand, require_connection
from core.errors import UserError


class Command(MedSumCommand):
    help = "Exit with 0 if the database and the broker answer from this machine."
    needs_database = False

    def handle(self, *args: Any, **options: Any) -> None:
        require_connection()
        if settings.REDIS_URL:
            import redis

            try:
                redis.Redis.from_url(settings.REDIS_URL, socket_timeout=5).ping()
            except redis.RedisError as error:
                raise UserError(f"Redis cannot be reached: {error}") from None
        self.stdout.write("ok")
