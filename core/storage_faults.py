"""Telling a full disk or a damaged database from a fault in the program."""

import errno
import sqlite3
from enum import Enum

from django.db import DatabaseError


class Fault(Enum):
    FULL = "The disk is full, or cannot be written to. Free some space and run this again."
    DAMAGED = "The database is damaged. Put a backup in its place: medsum restore FILE --replace"


class DamagedDatabaseError(DatabaseError):
    pass


_OS = dict.fromkeys([errno.ENOSPC, errno.EDQUOT, errno.EFBIG], Fault.FULL)
_SQLITE = {
    sqlite3.SQLITE_FULL: Fault.FULL,
    sqlite3.SQLITE_IOERR: Fault.FULL,
    sqlite3.SQLITE_CORRUPT: Fault.DAMAGED,
    sqlite3.SQLITE_NOTADB: Fault.DAMAGED,
}
_POSTGRESQL = {"53100": Fault.FULL, "XX001": Fault.DAMAGED, "XX002": Fault.DAMAGED}


def fault_behind(error: BaseException | None) -> Fault | None:
    """Looks down the chain, since tidying up after such a fault often fails in its turn."""
    while error is not None:
        if isinstance(error, DamagedDatabaseError):
            return Fault.DAMAGED
        if fault := (
            _OS.get(getattr(error, "errno", 0))
            or _SQLITE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            or _POSTGRESQL.get(getattr(error, "pgcode", ""))
        ):
            return fault
        error = error.__cause__ or error.__context__
    return None
