"""A corpus small enough to reason about, whose Chinese puts the date first."""

from itertools import product

from translation.smt.phrase.search import ForcedSpan, SourceSentence
from translation.smt.phrase.training import Entry, SentencePair, train

PEOPLE = {"he": "他", "she": "她", "the patient": "病 人"}
VERBS = {"has": "有", "denied": "否 認", "developed": "出 現"}
SYMPTOMS = {"fever": "發 燒", "cough": "咳 嗽", "chest pain": "胸 痛", "nausea": "噁 心"}
TIMES = {"": "", "today": "今 天", "recently": "最 近"}
DICTIONARY = [Entry(["rash"], ["皮", "疹"]), Entry(["a|b", "[x]"], ["<", "&"])]


def pair(english, chinese, links=()):
    return SentencePair(english.split(), chinese.split(), links)


def toy_pairs():
    """Every combination but those of "she" with "nausea"."""
    return [
        pair(
            f"{who} {verb} {what} {when} .",
            f"{PEOPLE[who]} {TIMES[when]} {VERBS[verb]} {SYMPTOMS[what]} 。",
        )
        for who, verb, what, when in product(PEOPLE, VERBS, SYMPTOMS, TIMES)
        if (who, what) != ("she", "nausea")
    ]


def train_toy(folder, **options):
    return train(toy_pairs(), folder, dictionary=DICTIONARY, **options).moses_ini


def text(hypothesis):
    return "".join(word for segment in hypothesis.segments for word in segment.target)


def forced(start, end, chinese):
    return ForcedSpan(start, end, ((tuple(chinese.split(" ")), 1.0),))


def sentence(english, **constraints):
    return SourceSentence(tuple(english.split()), **constraints)
