"""Web pages as a browser would show them, with no script run and nothing fetched."""

import re
from collections import defaultdict
from email import message_from_bytes, policy

from lxml import etree
from lxml.html import defs

from core.files import File, decode, refuse
from core.left_out import LeftOut
from language.i18n import gettext as _
from summaries.readers.narrative import narrative_text
from summaries.sentences import word_set

MAX_HTML_DEPTH = 200  # Record systems leave tags open, so that each line nests in the last.

_TAG = re.compile(
    r"(?i)<(?:!doctype html|(?:html|head|body|p|div|br|table|span|font|[bu]|ul|ol|li|pre|h[1-6]|"
    r"meta)"
    r"(?:\s+[\w-]+\s*=[^<>]*)?\s*/?>)"
)
_NEWER_TAGS = word_set(
    "main template picture bdi xml nobr path g rect mi mn mo mrow mfrac msup msub"
)
_RULE = re.compile(r"([^{}]{1,500})\{([^{}]*)\}")


def is_html(text: str) -> bool:
    """`K <3.5` and `<Plan>` are not markup."""
    return _TAG.search(text[:3000]) is not None


def html_text(markup: str, name: str, left_out: list[LeftOut]) -> str:
    # The parser drops whatever follows the end of the page; a browser shows it.
    markup = re.sub(r"(?i)</(?:body|html)\s*>|<\?xml[^>]*>", "", markup)
    markup = re.sub(r"<([A-Za-z][\w:-]*)", _tag_or_text, markup)
    breaks = len(re.findall(r"(?i)<(?:p|div|br|tr|li|pre|h\d)\b", markup))
    if not breaks or (2 * breaks < markup.count("\n") and not markup.lstrip().startswith("<")):
        markup = markup.replace("\n", "<br>")  # Plain text with a tag or two in it.
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, no_network=True)
    root = etree.fromstring(markup.encode(errors="replace"), parser)
    if root is None:
        return ""
    depth = 0
    for event, _element in etree.iterwalk(root, events=("start", "end")):
        depth += 1 if event == "start" else -1
        if depth > MAX_HTML_DEPTH:
            cause = _("Its HTML is nested deeper than the limit of %(depth)d levels.")
            raise refuse(name, cause % {"depth": MAX_HTML_DEPTH})
    sheet = " ".join(each.text or "" for each in root.iter("style"))
    return narrative_text(root, left_out, keeps_line_breaks=False, styles=_styles(sheet))


def _tag_or_text(opening: re.Match[str]) -> str:
    """In "Na <normal, K 4" the rest of the line must not vanish into a tag."""
    name = opening[1].lower()
    is_tag = name in defs.tags or name in _NEWER_TAGS or ":" in name or "-" in name
    return opening[0] if is_tag else f"&lt;{opening[1]}"


def archived_text(file: File, left_out: list[LeftOut]) -> str:
    """The page inside a web archive (MHTML)."""
    pages: list[str] = []
    for part in message_from_bytes(file.content, policy=policy.compat32).walk():
        content = part.get_payload(decode=True)
        if part.get_content_type() == "text/html" and isinstance(content, bytes) and not pages:
            pages.append(html_text(decode(File(file.name, content)), file.name, left_out))
        elif part.get_content_type() in ("text/html", "text/plain"):
            left_out.append(LeftOut("object", str(part.get("Content-Location", "text"))[-60:]))
    return "".join(pages)


def _styles(sheet: str) -> dict[str, str]:
    """Declarations by selector. Rules for other media say nothing of what is on the screen."""
    sheet = re.sub(r"(?s)/\*.*?(?:\*/|$)|<!--|-->", " ", sheet[:200_000])
    sheet = re.sub(r"@media[^{]{0,200}\{(?:[^{}]*\{[^{}]*\})*[^{}]*\}", " ", sheet)
    styles: dict[str, str] = defaultdict(str)
    for selectors, declarations in _RULE.findall(sheet):
        for selector in selectors.split(","):
            styles[selector.strip()] += f";{declarations}"
    return styles
