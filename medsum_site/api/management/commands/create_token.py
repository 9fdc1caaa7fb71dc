from argparse import ArgumentParser
from typing import Any

from core.commands import MedSumCommand
from core.errors import InputError
from core.models import User
from medsum_site.api.tokens import issue_token


class Command(MedSumCommand):
    help = "Print a new API token that acts as an account."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--name", default="command line", help="the program that will use it")

    def handle(self, *args: Any, username: str, name: str, **options: Any) -> None:
        account = User.objects.filter(username__iexact=username, is_active=True).first()
        if account is None:
            raise InputError(f"There is no active account called {username}.")
        self.stdout.write(issue_token(account=account, name=name, user=None))
