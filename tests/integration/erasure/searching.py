"""Looking for a patient's words wherever an installation keeps anything."""

import io
import zipfile

from django.apps import apps

from medsum_site.backup import tables


def unpacked(content):
    yield content
    if content.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for name in archive.namelist():
                yield from unpacked(archive.read(name))


def places_holding(words, home):
    """Every file under the home, byte by byte, and every stored value with its archives opened."""
    places = [(path.name, path.read_bytes()) for path in home.rglob("*") if path.is_file()]
    for label, model in tables.stored_models(apps).items():
        for row in model._base_manager.values_list():
            blobs = [bytes(value) for value in row if isinstance(value, bytes | memoryview)]
            places += [(label, content) for content in (str(row).encode(), *blobs)]
    return {
        name
        for name, content in places
        for part in map(bytes.lower, unpacked(content))
        if any(word.encode() in part for word in words)
    }
