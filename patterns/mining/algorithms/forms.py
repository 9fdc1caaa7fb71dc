"""Step (a): each unit of a sentence as its pattern key, and as the word that a parser sees."""

from language.slots import Slot, SlotClass, TaggedSentence
from patterns.mining.algorithms.corpus import Corpus

# Words that a general parser knows, and that can hardly be taken for another part of speech.
_PLAIN_WORDS = {
    SlotClass.SURGERY: "surgery",
    SlotClass.DIAGNOSIS: "disease",
    SlotClass.DRUG: "medicine",
    SlotClass.TEST: "examination",
    SlotClass.BODY: "chest",
    SlotClass.DATE: "Monday",
    SlotClass.NUMBER: "two",
    SlotClass.PLACE: "hospital",
    SlotClass.FREQUENCY: "daily",
    SlotClass.ROUTE: "orally",
}
# "For 3 days" and "a 70-year-old man" do not parse as "for two" and "a two man".
_PLAIN_NUMBERS = {
    "dose": "tablets",
    "duration": "days",
    "age": "elderly",
    "ordinal": "second",
    "count": "twice",
}


def plain_word(slot: Slot) -> str:
    if slot.slot_class is SlotClass.PRONOUN:
        return slot.text.split()[-1]  # Already plain, and "his" is not "he".
    if slot.slot_class is SlotClass.NUMBER and slot.kind in _PLAIN_NUMBERS:
        return _PLAIN_NUMBERS[slot.kind]
    return _PLAIN_WORDS[slot.slot_class]


def forms(tagged: TaggedSentence) -> list[str]:
    """The key and the parser's word of each unit, with a tab between."""
    return [
        f"{key}\t{plain_word(slot) if slot else tagged.text[start:end]}"
        for key, start, end, slot in tagged.units
    ]


def keys_of(corpus: Corpus) -> Corpus:
    return _column(corpus, 0)


def words_of(corpus: Corpus) -> Corpus:
    return _column(corpus, 1)


def _column(corpus: Corpus, index: int) -> Corpus:
    vocabulary = [form.split("\t", 1)[index] for form in corpus.vocabulary]
    return Corpus.join([Corpus(vocabulary, corpus.tokens, corpus.lengths)])  # Merges equal words.
