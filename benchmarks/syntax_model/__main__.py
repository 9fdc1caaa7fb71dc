"""python -m benchmarks.syntax_model SPACY_MODEL [--train]

Measures the shipped network against spaCy. With --train it first trains the network and the
word-order model afresh on the starter pack, and writes them into the source tree; that needs the
`neural` extra.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from typing import Any

from benchmarks.held_out import is_held_out, other_real_sentences
from benchmarks.syntax_model.lessons import examples_of
from benchmarks.syntax_model.run_on import run_on
from benchmarks.syntax_model.teacher import parse_all, stand_ins, taught
from language.starter import starter_pairs
from language.syntax.kinds import VERBAL, is_full_word, kind_alone, kind_in_context
from terminology.starter import starter_tagger

EPOCHS = 8


def train(nlp: Any) -> None:
    from benchmarks.syntax_model.fitting import Numbering, fit, save  # They need PyTorch.

    pairs, tagger = list(starter_pairs()), starter_tagger()
    tagged = [tagger.tag(pair.en) for pair in pairs]
    parsed = parse_all(nlp, [stand_ins(each) for each in tagged])
    sentences = list(zip(tagged, [pair.zh for pair in pairs], parsed, strict=True))
    found = list(zip(pairs, examples_of(sentences, tagger.lexicon), strict=True))
    examples = [example for pair, example in found if example and not is_held_out(pair)]
    held_out = [example for pair, example in found if example and is_held_out(pair)]
    examples += run_on(examples)
    numbering = Numbering(examples)
    save(numbering, fit(numbering, examples, held_out, EPOCHS))


def measure(nlp: Any, name: str, sentences: Sequence[str]) -> None:
    tagged = [starter_tagger().tag(sentence) for sentence in sentences]
    parses = parse_all(nlp, [stand_ins(each) for each in tagged])
    agreed: Counter[str] = Counter()
    asked: Counter[str] = Counter()
    for analysis, parsed in zip(tagged, parses, strict=True):
        ours, theirs = analysis.syntax.reading, taught(analysis, parsed)
        for at, word in enumerate(analysis.syntax.words):
            found = {"head": ours.heads[at] == theirs.heads[at]} if word.token[-1].isalnum() else {}
            if is_full_word(word.token):
                is_verb = kind_in_context(word.token, theirs.tags[at], theirs.roles[at]) in VERBAL
                found["verb or not, network"] = is_verb == (analysis.syntax.kinds[at] in VERBAL)
                found["verb or not, word lists"] = is_verb == (kind_alone(word.token) in VERBAL)
            asked.update(found.keys())
            agreed.update(found)
    print(name, len(sentences), {key: f"{agreed[key] / asked[key]:.1%}" for key in asked})


def main() -> None:
    import spacy

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spacy_model")
    parser.add_argument("--train", action="store_true")
    options = parser.parse_args()
    nlp = spacy.load(
        options.spacy_model, exclude=["ner", "lemmatizer", "attribute_ruler", "senter"]
    )
    if options.train:
        train(nlp)
    measure(nlp, "held-out starter", [pair.en for pair in starter_pairs() if is_held_out(pair)])
    measure(nlp, "US summaries", other_real_sentences())


if __name__ == "__main__":
    main()
