"""Filling an installation with fictional data, and an account for each role."""

import secrets
from collections.abc import Callable

from annotate.queues.demo import prepare_queues
from annotate.sheets.copy import Letterhead
from annotate.sheets.selectors import hospital
from annotate.sheets.services import set_hospital
from core import jobs
from core.access.services import add_person, set_password
from core.errors import UserError
from core.models import User
from core.roles import Role
from patterns.mining.selectors import latest_run
from patterns.mining.services import mine_and_wait
from summaries.services import load_starter_summaries
from terminology.services import start_count
from translation.drafts.demo import open_demo_summaries

HOSPITAL = "示範醫院"
ACCOUNTS = {
    "clinician": (Role.CLINICIAN, "示範臨床醫師"),
    "resident": (Role.RESIDENT, "示範住院醫師"),
    "staff": (Role.VISITING_STAFF, "示範主治醫師"),
    "admin": (Role.ADMIN, "示範管理員"),
}
_MIN_COUNT = 3


def refuse_real_installation() -> None:
    """The demo resets passwords and adds fictional patients, so it needs a database of its own."""
    names = dict(User.objects.values_list("username", "full_name"))
    present = [names[user] == name for user, (_role, name) in ACCOUNTS.items() if user in names]
    if names and not (present and all(present)):
        raise UserError(
            "This installation has real accounts. Give the demo its own MEDSUM_HOME, "
            "and unset DATABASE_URL."
        )


def open_accounts() -> dict[str, str]:
    """Each account's new password. Passwords are stored only as hashes, so none can be reused."""
    passwords = {username: secrets.token_urlsafe(12).replace("-", "x") for username in ACCOUNTS}
    for username, (role, name) in ACCOUNTS.items():
        password = passwords[username]
        if person := User.objects.filter(username=username).first():
            set_password(person=person, password=password, user=None)
        else:
            add_person(
                username=username, full_name=name, roles=[role], password=password, user=None
            )
    return passwords


def fill(report: Callable[[str], None]) -> None:
    if not hospital().phone:
        set_hospital(details=Letterhead(hospital().name, "(02) 0000-0000"), user=None)
    report("Drafting the fictional summaries…")
    load_starter_summaries()
    open_demo_summaries(clinician=User.objects.get(username="clinician"))
    if latest_run() is None:
        report("Mining the starter corpus for the doctors' queues…")
        mine_and_wait(user=None, min_count=_MIN_COUNT)
        prepare_queues()
        jobs.finish_here(start_count(user=None))
