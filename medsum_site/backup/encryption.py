"""Backups in the age format. The server has the public key alone, and cannot open its own."""

import os
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import pyrage
from django.conf import settings
from pyrage import x25519

from core.errors import UserError
from core.files import MEGABYTE, refuse

_HEADER = b"age-encryption.org/"
_SECRET_KEY = "AGE-SECRET-KEY-"


def make_key(path: Path) -> str:
    """Write a new secret key, as `age-keygen` does, and return its public key."""
    identity = x25519.Identity.generate()
    try:
        path.touch(mode=0o600, exist_ok=False)
        path.write_text(f"# public key: {identity.to_public()}\n{identity}\n")
    except OSError as error:
        raise refuse(str(path), f"{error.strerror}.") from None
    return str(identity.to_public())


def recipients() -> list[x25519.Recipient]:
    try:
        return [x25519.Recipient.from_str(key) for key in settings.MEDSUM_BACKUP_KEY]
    except pyrage.RecipientError:
        raise UserError(
            "MEDSUM_BACKUP_KEY takes public keys, which begin with age1. "
            "`medsum backup_key FILE` makes one."
        ) from None


class _Output:
    """Keeps a failure to write, which the library would turn into one of its own."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._error: OSError | None = None

    def write(self, content: bytes) -> int:
        try:
            return self._stream.write(content)
        except OSError as error:
            self._error = error
            raise

    def flush(self) -> None:
        pass

    def __enter__(self) -> "_Output":
        return self

    def __exit__(self, *exception: object) -> None:
        if self._error:
            raise self._error


@contextmanager
def encrypting(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """What is written reaches `stream` encrypted, if the hospital has set a key."""
    keys = recipients()
    if not keys:
        yield stream
        return
    reading_end, writing_end = os.pipe()

    def encrypt() -> None:
        with os.fdopen(reading_end, "rb") as plain, _Output(stream) as output:
            pyrage.encrypt_io(plain, output, keys)

    with ThreadPoolExecutor(1) as thread:
        encryption = thread.submit(encrypt)
        # The pipe breaks only when the encryption has failed, and that has the cause.
        with suppress(BrokenPipeError), os.fdopen(writing_end, "wb") as plain:
            yield plain
        encryption.result()


def is_encrypted(stream: IO[bytes]) -> bool:
    stream.seek(0)
    start = stream.read(len(_HEADER))
    stream.seek(0)
    return start == _HEADER


@contextmanager
def decrypted(stream: IO[bytes], name: str, key_file: Path | None) -> Iterator[IO[bytes]]:
    if not is_encrypted(stream):
        yield stream
        return
    if key_file is None:
        raise refuse(name, "It is encrypted. Name the secret key's file with --key.")
    identities = _identities(key_file)
    # A zip is read from its end. The file has no name, so nothing is left if we are killed.
    with tempfile.TemporaryFile(dir=settings.MEDSUM_HOME) as plain:
        try:
            with _Output(plain) as output:
                pyrage.decrypt_io(stream, output, identities)
        except (pyrage.DecryptError, OSError) as error:
            if getattr(error, "errno", None):
                raise
            raise refuse(name, "This key does not open it, or it is damaged.") from None
        yield plain


def _identities(path: Path) -> list[x25519.Identity]:
    try:
        with path.open("rb") as file:
            content = file.read(MEGABYTE)
    except OSError as error:
        raise refuse(str(path), f"{error.strerror}.") from None
    # A key is ASCII, whatever encoding an editor has saved it in.
    text = content.replace(b"\0", b"").decode("ascii", "ignore").upper()
    with suppress(pyrage.IdentityError):
        keys = [word for word in text.split() if word.startswith(_SECRET_KEY)]
        if identities := [x25519.Identity.from_str(key) for key in keys]:
            return identities
    raise refuse(str(path), f"It holds no whole secret key. One begins with {_SECRET_KEY}.")
