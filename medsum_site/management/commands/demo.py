import os
from typing import Any

from django.conf import settings
from django.core.management import call_command

from medsum_site import demo
from medsum_site.management.commands import serve


class Command(serve.Command):
    help = "Set up a demonstration with fictional summaries and an account per role, and serve it."
    needs_database = False

    def handle(self, *args: Any, **options: Any) -> None:
        call_command("init", stderr=self.stderr)
        demo.refuse_real_installation()
        if not settings.MEDSUM_HOSPITAL:
            settings.MEDSUM_HOSPITAL = os.environ["MEDSUM_HOSPITAL"] = demo.HOSPITAL
        self.passwords = demo.open_accounts()
        demo.fill(self.note)
        super().handle(*args, **options)

    def announce(self, address: str) -> None:
        self.stdout.write(f"\n{'Role':<16}{'Username':<12}Password")
        for username, (role, _name) in demo.ACCOUNTS.items():
            self.stdout.write(f"{role.label!s:<16}{username:<12}{self.passwords[username]}")
        self.stdout.write("")
        super().announce(address)
