"""Arrays and plain values as bytes, with nothing in them that loading could execute."""

import io
import json
from typing import Any

import numpy as np

from patterns.mining.algorithms.corpus import Corpus

Bundle = dict[str, Any]


def pack(**values: Any) -> bytes:
    """Each value is an array, a `Corpus` named `corpus`, or something that JSON can hold."""
    if corpus := values.pop("corpus", None):
        values.update(vocabulary=corpus.vocabulary, tokens=corpus.tokens, lengths=corpus.lengths)
    arrays: Bundle = {name: v for name, v in values.items() if isinstance(v, np.ndarray)}
    plain = json.dumps({name: value for name, value in values.items() if name not in arrays})
    content = io.BytesIO()
    np.savez(content, plain=np.frombuffer(plain.encode(), np.uint8), **arrays)
    return content.getvalue()


def unpack(content: bytes | memoryview) -> Bundle:
    with np.load(io.BytesIO(content), allow_pickle=False) as stored:
        values = dict(stored)
    values.update(json.loads(values.pop("plain").tobytes()))
    if "vocabulary" in values:
        values["corpus"] = Corpus(*map(values.pop, ("vocabulary", "tokens", "lengths")))
    return values
