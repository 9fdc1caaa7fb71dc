"""A summary's text as sections of sentences."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from summaries.blocks import Block
from summaries.characters import HAN, HAS_HAN
from summaries.documents import Document
from summaries.headings import Heading, find_heading
from summaries.lines import Line, mend_lines
from summaries.sentences import sentence_spans

# A wrap after a hyphen or between Chinese characters stood for no space.
_TIGHT_WRAP = re.compile(
    rf"(?<=[A-Za-z]-)[\r\n]\s*(?=\w)|(?<=[{HAN}，、])[\r\n]\s*(?=[{HAN}])",
)


@dataclass(frozen=True, slots=True)
class SplitSentence:
    """`text` is the original from `start` to `end`, with its white space tidied."""

    text: str
    starts_line: bool
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class SplitSection:
    """A section. An unknown one has no `key`, and a title only in the heading's own language.

    Text above the first heading is a section without heading or titles.
    """

    key: str
    heading: str
    english_title: str
    chinese_title: str
    sentences: list[SplitSentence]

    @property
    def blocks(self) -> list[Block]:
        return [Block(each.text, starts_line=each.starts_line) for each in self.sentences]


def sections_of(document: Document) -> list[SplitSection]:
    return split_summary(document.text)


def split_summary(text: str) -> list[SplitSection]:
    """Every character but white space ends up, in order, in a heading or a sentence."""
    sections = [
        _section(text, heading, written, lines) for heading, written, lines in _blocks(text)
    ]
    return [section for section in sections if section.heading or section.sentences]


def _blocks(text: str) -> Iterator[tuple[Heading | None, str, list[Line]]]:
    heading: Heading | None = None
    written = ""
    lines: list[Line] = []
    offset = 0
    after_gap = True
    awaits_text = False
    for line in text.splitlines(keepends=True):
        found = find_heading(line, after_gap=after_gap, previous=heading)
        # What directly follows a bare heading is its text, however much it looks like a title.
        if found and (found.kind or found.has_mark or not awaits_text):
            yield heading, written, lines
            heading, written = found, line[: found.length].strip()
            lines = [Line(offset + found.length, line[found.length :], found.length)]
            awaits_text = not found.inline
        else:
            lines.append(Line(offset, line))
            awaits_text = awaits_text and line.isspace()
        offset += len(line)
        after_gap = line.isspace()
    yield heading, written, lines


def _section(text: str, heading: Heading | None, written: str, lines: list[Line]) -> SplitSection:
    kind = heading.kind if heading else None
    sentences = [
        sentence
        for group in mend_lines(lines, is_list=bool(kind and kind.is_list))
        for sentence in _sentences(text, group)
    ]
    if kind:
        return SplitSection(kind.key, written, kind.english, kind.chinese, sentences)
    title = heading.title if heading else ""
    if HAS_HAN.search(title):
        return SplitSection("", written, "", title, sentences)
    return SplitSection("", written, title, "", sentences)


def _sentences(text: str, group: Sequence[Line]) -> Iterator[SplitSentence]:
    offset = group[0].start
    line = text[offset : group[-1].start + len(group[-1].text)]
    unwrapped = line.replace("\r", " ").replace("\n", " ").replace("\t", " ")
    for index, (start, end) in enumerate(sentence_spans(unwrapped)):
        sentence = line[start:end]
        if len(group) > 1:
            sentence = _TIGHT_WRAP.sub("", sentence)
        yield SplitSentence(" ".join(sentence.split()), index == 0, offset + start, offset + end)
