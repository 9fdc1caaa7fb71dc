"""Rich Text Format, read as it would print.

The libraries for it give plain text only: struck words stay in, and the Symbol font's μ is an m.
"""

import codecs
import re
from dataclasses import dataclass, field, replace

from core.files import refuse
from core.left_out import LeftOut
from language.i18n import gettext as _
from summaries.readers.glyphs import fraction, in_font, superscript, with_powers_joined
from summaries.readers.grids import table_text
from summaries.readers.margins import from_margins
from summaries.sentences import word_set

MAX_RTF_DEPTH = 100

_TOKEN = re.compile(
    r"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|\\'(?P<byte>[0-9a-fA-F]{2})|"
    r"\\(?P<sign>.)|(?P<brace>[{}])|[\r\n]+|(?P<text>[^\\{}\r\n]+)",
    re.DOTALL | re.ASCII,
)
_CHARACTERS = {
    "line": "\n", "tab": "\t", "page": "\f", "emdash": "—", "endash": "–", "bullet": "•",
    "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "emspace": " ",
    "enspace": " ", "~": " ", "_": "-",
}  # fmt: skip
_CODE_PAGES = {134: "gbk", 136: "cp950", 128: "cp932", 161: "cp1253", 2: "latin-1"}
_SKIPPED = word_set(
    "stylesheet colortbl info listtable listoverridetable nonshppict shprslt nonesttables sp "
    "pntxta pntxtb objdata result pict falt panose xe tc mmathPict"
)
# Groups whose text is gathered apart, and dealt with when they close.
_GATHERED = word_set(
    "fonttbl header headerl headerr headerf footer footerl footerr footerf footnote annotation "
    "fldinst ffl shptxt listtext pntext mnum mden msup"
)
_READ_ON = word_set("shpinst formfield nesttableprops shppict mmath moMath ud do")
_SYMBOL_FIELD = re.compile(r'\s*SYMBOL\s+(\d{1,3})\s.*?\\f\s+"([^"]+)"')


@dataclass
class _Table:
    rows: list[list[str]] = field(default_factory=list)
    cells: list[str] = field(default_factory=list)
    text: str = ""  # Of the cell that is being read.


@dataclass
class _Story:
    """Text that is being gathered: the body, a page header, a footnote."""

    kind: str = ""
    done: list[str] = field(default_factory=list)
    paragraph: str = ""
    tables: list[_Table] = field(default_factory=list)  # The outermost first.

    def end_paragraph(self, depth: int, ending: str = "\n") -> None:
        while len(self.tables) > depth:
            table = self.tables.pop()
            self._add(table_text([*table.rows, [*table.cells, table.text]]) + "\n")
        self.tables += [_Table() for _level in range(depth - len(self.tables))]
        self._add(self.paragraph + ending)
        self.paragraph = ""

    def _add(self, text: str) -> None:
        if self.tables:
            self.tables[-1].text += text
        else:
            self.done.append(text)

    def text(self) -> str:
        self.end_paragraph(0, "")
        return "".join(self.done)


@dataclass
class _State:
    story: _Story
    font: int = -1
    is_skipped: bool = False
    left_out: frozenset[str] = frozenset()  # The effects that keep its text off the page.
    is_raised: bool = False
    table_depth: int = 0
    fallback: int = 1  # How many characters stand in for each \u.


def rtf_text(source: str, name: str, left_out: list[LeftOut], *, is_bytes: bool) -> str:
    """With `is_bytes`, each character of the source is one byte of a file."""
    return with_powers_joined(_Reader(name, left_out, is_bytes).read(source)).rstrip()


class _Reader:
    def __init__(self, name: str, left_out: list[LeftOut], is_bytes: bool) -> None:
        self.name, self.left_out, self.is_bytes = name, left_out, is_bytes
        self.stack = [_State(_Story())]
        self.code_page, self.default_font = "cp1252", 0
        self.font_names: dict[int, str] = {}
        self.font_pages: dict[int, str] = {}
        self.pending = bytearray()
        self.to_skip = 0
        self.is_starred = False
        self.margins: list[str] = []
        self.form: dict[str, int] = {}
        self.choices: list[str] = []
        self.numerator = ""
        self.columns: list[
            tuple[int, bool]
        ] = []  # Each cell's right edge; whether it is merged up.
        self.merges_up = False

    @property
    def state(self) -> _State:
        return self.stack[-1]

    def read(self, source: str) -> str:
        at = 0
        while token := _TOKEN.match(source, at):
            at = token.end()
            if token["byte"]:
                self._characters(chr(int(token["byte"], 16)), are_bytes=True)
            elif token["text"] or token["sign"] in ("\\", "{", "}"):
                self._characters(token["text"] or token["sign"], are_bytes=self.is_bytes)
            elif token["word"] == "bin":
                at += max(int(token["number"] or 0), 0)
            elif token.lastgroup:
                self._flush()
                self._control(token)
                if len(self.stack) == 1 and not source[at : at + 200].lstrip("\0 \r\n").startswith(
                    "{"
                ):
                    break
        if len(self.stack) > 1:
            raise refuse(self.name, _("The file is damaged or cut short."))
        above = from_margins(self.margins, self.left_out)
        return "\n".join([*above, *[""] * bool(above), self.state.story.text()])

    def _control(self, token: re.Match[str]) -> None:
        if token["brace"] == "{":
            if len(self.stack) > MAX_RTF_DEPTH:
                cause = _("Its RTF is nested deeper than the limit of %(depth)d levels.")
                raise refuse(self.name, cause % {"depth": MAX_RTF_DEPTH})
            self.stack.append(replace(self.state))
        elif token["brace"] and len(self.stack) > 1:
            closed = self.stack.pop()
            if closed.story is not self.state.story:
                self._close(closed.story)
            elif len(self.stack) == 1:
                closed.story.end_paragraph(0)
        elif not self.state.is_skipped and token["sign"] != "*":
            word = token["word"] or ("par" if token["sign"] in ("\n", "\r") else token["sign"])
            self._word(word, None if token["number"] is None else int(token["number"]))
        self.is_starred = token["sign"] == "*"
        self.to_skip = self.to_skip if token["word"] == "u" else 0

    def _word(self, word: str, number: int | None) -> None:
        state = self.state
        if word in ("pict", "object"):
            self.left_out.append(LeftOut("picture" if word == "pict" else "object", f"RTF {word}"))
        if word in _GATHERED:
            state.story, state.table_depth = _Story(word), 0
        elif word in _SKIPPED or (self.is_starred and word not in _READ_ON):
            state.is_skipped = True
        elif word in _CHARACTERS:
            self._write(_CHARACTERS[word])
        elif word == "u" and number is not None:
            self._write(chr(number % 0x10000))
            self.to_skip = state.fallback
        elif word in ("fftype", "ffres", "ffdefres"):
            self.form[word] = number or 0
        elif not self._layout(word, number or 0):
            self._setting(word, number)

    def _setting(self, word: str, number: int | None) -> None:
        state = self.state
        if word in ("strike", "striked", "deleted", "v"):
            state.left_out = state.left_out - {word} if number == 0 else state.left_out | {word}
        elif word in ("super", "up", "sub", "dn", "nosupersub"):
            state.is_raised = word in ("super", "up") and number != 0
        elif word == "plain":
            state.left_out, state.is_raised, state.font = frozenset(), False, -1
        elif number is None:
            return
        elif word == "f":
            state.font = number
        elif word == "deff":
            self.default_font = number
        elif word == "uc":
            state.fallback = max(number, 0)
        elif word == "fcharset" and number in _CODE_PAGES:
            self.font_pages[state.font] = _CODE_PAGES[number]
        elif word == "fcharset" and number == 0:
            self.font_pages[state.font] = "cp1252"
        elif word == "ansicpg" and number in (936, 950, 932, 65001):
            self.code_page = codecs.lookup(f"cp{number}").name

    def _layout(self, word: str, number: int) -> bool:
        state, story = self.state, self.state.story
        if word in ("par", "sect"):
            story.end_paragraph(state.table_depth)
        elif word in ("pard", "intbl", "itap"):
            depths = {"pard": 0, "intbl": state.table_depth or 1, "itap": min(max(number, 0), 10)}
            state.table_depth = depths[word]
        elif word in ("cell", "nestcell"):
            story.end_paragraph(1 if word == "cell" else max(state.table_depth, 2), "")
            story.tables[-1].cells.append(story.tables[-1].text)
            story.tables[-1].text = ""
        elif word in ("row", "nestrow") and story.tables:
            self._end_row(story.tables[-1])
        elif word == "trowd":
            self.columns = []
        elif word == "clvmrg":
            self.merges_up = True
        elif word == "cellx":
            self.columns.append((number, self.merges_up))
            self.merges_up = False
        else:
            return False
        return True

    def _end_row(self, table: _Table) -> None:
        above = table.rows[-1] if table.rows else []
        for at, (_edge, merges_up) in enumerate(self.columns[: min(len(table.cells), len(above))]):
            if merges_up and not table.cells[at].strip():
                table.cells[at] = above[at]
        table.rows.append(table.cells)
        table.cells = []

    def _close(self, story: _Story) -> None:
        text = story.text()
        if story.kind.startswith(("header", "footer")):
            self.margins += text.split("\n")
        elif story.kind == "annotation":
            self.left_out.append(LeftOut("comment", text))
        elif story.kind == "ffl":
            self.choices.append(text)
        elif story.kind == "mnum":
            self.numerator = text
        else:
            shown = {
                "footnote": f" ({' '.join(text.split()).rstrip('.')})",
                "fldinst": self._field(text) if story.kind == "fldinst" else "",
                "shptxt": f"\n{text}\n",
                "mden": fraction(self.numerator, text),
                "msup": superscript(text),
                "fonttbl": "",
            }
            self.state.story.paragraph += shown.get(story.kind, f"{text.strip()} ")

    def _field(self, instruction: str) -> str:
        form, choices, self.form, self.choices = self.form, self.choices, {}, []
        # 25 stands for a field that was left at its default.
        chosen = form.get("ffdefres", 0) if form.get("ffres", 25) == 25 else form["ffres"]
        if "FORMCHECKBOX" in instruction:
            return "☑" if chosen else "☐"
        if symbol := _SYMBOL_FIELD.match(instruction):
            return in_font(chr(int(symbol[1])), symbol[2], self.left_out)
        return "".join(choices[chosen : chosen + 1])

    def _characters(self, text: str, *, are_bytes: bool) -> None:
        text, self.to_skip = text[self.to_skip :], max(self.to_skip - len(text), 0)
        if self.state.is_skipped:
            return
        if are_bytes or text.isascii():
            self.pending += text.encode("latin-1")
        else:
            self._flush()
            self._write(text)

    def _flush(self) -> None:
        if self.pending:
            content, self.pending = bytes(self.pending), bytearray()
            page = self.font_pages.get(self._font, self.code_page)
            # Some programs write Chinese under a Western font, and rely on the document's page.
            if page == "cp1252" and re.search(rb"[\x81-\xfe]{2}", content):
                page = self.code_page
            self._write(content.decode(page, "replace"))

    @property
    def _font(self) -> int:
        return self.default_font if self.state.font < 0 else self.state.font

    def _write(self, text: str) -> None:
        state = self.state
        if state.story.kind == "fonttbl":
            self.font_names[state.font] = self.font_names.get(state.font, "") + text
            return
        text = in_font(text, self.font_names.get(self._font, "").strip("; "), self.left_out)
        if state.left_out:
            kind = "hidden" if "v" in state.left_out else "struck"
            self.left_out += [LeftOut(kind, text)] if text.strip() else []
            return
        text = superscript(text) if state.is_raised else text
        if "\udc00" <= text[:1] <= "\udfff":  # The second half of a character beyond U+FFFF.
            pair = state.story.paragraph[-1:] + text
            state.story.paragraph = state.story.paragraph[:-1]
            text = pair.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        state.story.paragraph += text
