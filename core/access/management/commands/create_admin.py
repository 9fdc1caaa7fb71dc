import sys
from argparse import ArgumentParser
from getpass import getpass
from typing import Any

from django.db import transaction

from core.access import services
from core.commands import MedSumCommand
from core.errors import InputError
from core.models import User
from core.roles import Role


class Command(MedSumCommand):
    help = "Create an admin. The password is asked for, or read from standard input if piped."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--name", default="", help="the name that pages show")
        parser.add_argument(
            "--reset",
            action="store_true",
            help="if the account exists, give it this password, unlock it and make it an admin",
        )

    def handle(self, *args: Any, username: str, name: str, reset: bool, **options: Any) -> None:
        person = User.objects.filter(username__iexact=username).first()
        if person and not reset:
            raise InputError(f"{username} exists. Add --reset to give it a new password.")
        password = _read_password()
        with transaction.atomic():
            if person:
                services.set_password(person=person, password=password, user=None)
                services.change_person(
                    person=person,
                    full_name=name or person.full_name,
                    roles=[*person.roles, Role.ADMIN],
                    is_active=True,
                    user=None,
                )
            else:
                person = services.add_person(
                    username=username,
                    full_name=name,
                    roles=[Role.ADMIN],
                    password=password,
                    user=None,
                )
        self.stdout.write(f"{person.username} is an admin and can sign in.")


def _read_password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    password = getpass("Password: ")
    if password != getpass("Again: "):
        raise InputError("The two passwords differ.")
    return password
