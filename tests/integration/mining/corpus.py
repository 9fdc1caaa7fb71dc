"""A small corpus around the paper's examples, and a parser whose answers are known."""

from patterns.mining.parsers.base import Parser
from summaries.models import Summary
from summaries.services import add_summary
from terminology.services import save_term

TERMS = {
    "SURGERY": ["paracentesis", "tracheostomy", "incision and drainage"],
    "TEST": ["endoscopy"],
    "DIAGNOSIS": ["pneumonia"],
}
PHRASES = {
    "surgery was performed on monday",
    "examination was performed on monday",
    "surgery was performed",
    "on monday",
    "under the impression of disease",
    "was admitted",
}


class ListParser(Parser):
    """Takes the phrases above for constituents, and records what it is given."""

    name = "spacy"

    def __init__(self):
        self.seen = []
        self.version = "test"

    def model_version(self):
        return self.version

    def spans(self, sentences):
        self.seen += [" ".join(words) for words in sentences]
        return [
            [
                (start, end)
                for end in range(len(words) + 1)
                for start in range(end)
                if " ".join(words[start:end]).lower() in PHRASES
            ]
            for words in sentences
        ]


def add_corpus(admin):
    for slot_class, terms in TERMS.items():
        for english in terms:
            save_term(english=english, slot_class=slot_class, chinese="術語", user=admin)
    for day, surgery in enumerate(TERMS["SURGERY"] * 4, 13):
        add_summary(
            text=(
                "Brief History:\n"
                "Under the impression of pneumonia, Wang Mei was admitted.\n"
                "Course and Treatment:\n"
                f"{surgery.capitalize()} was performed on 2010/01/{day}.\n"
                + (f"Endoscopy was performed on 2010/02/{day}.\n" * 2 if day < 16 else "")
            ),
            patient_name="Wang Mei",
            chart_number=str(5000 + day),
            external_id=f"case-{day}",
            purpose=Summary.Purpose.CORPUS,
            user=None,
        )


def result_of(run):
    """Everything that two equal runs must agree on."""
    columns = ("key", "count", "summary_count", "cluster", "position", "new_text_position")
    rows = list(run.patterns.order_by("key").values_list(*columns, "sample_ids"))
    covers = run.patterns.order_by("key", "covers__start", "covers__part__key")
    return rows, list(covers.values_list("key", "covers__part__key")), run.funnel, run.coverage
