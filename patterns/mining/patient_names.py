"""A name that one summary repeats would become a pattern, and a pattern is shown unmasked."""

from collections.abc import Sequence

from language.tokens import tokenize
from patterns.mining.algorithms.corpus import Pattern
from summaries.models import Sentence

_IDS_PER_QUERY = 900


def naming_a_patient(patterns: Sequence[Pattern], samples: Sequence[list[int]]) -> set[Pattern]:
    """Those that hold a word of the patient's recorded name in every one of their samples."""
    names = _name_words([ids[0] for ids in samples])
    suspects = {
        pattern: ids
        for pattern, ids in zip(patterns, samples, strict=True)
        if names.get(ids[0], set()).intersection(pattern)
    }
    names = _name_words([pk for ids in suspects.values() for pk in ids])
    return {
        pattern
        for pattern, ids in suspects.items()
        if all(names.get(pk, set()).intersection(pattern) for pk in ids)
    }


def _name_words(sentence_ids: list[int]) -> dict[int, set[str]]:
    named = Sentence.objects.exclude(section__summary__patient_name="")
    return {
        pk: {token.text.lower() for token in tokenize(name) if token.text[0].isalpha()}
        for start in range(0, len(sentence_ids), _IDS_PER_QUERY)
        for pk, name in named.filter(
            pk__in=sentence_ids[start : start + _IDS_PER_QUERY]
        ).values_list("pk", "section__summary__patient_name")
    }
