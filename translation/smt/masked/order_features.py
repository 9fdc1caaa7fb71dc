"""What the word-order model looks at, for two phrases of one clause."""

import zlib

import numpy as np
from numpy.typing import NDArray

from language.syntax.phrases import Node

TABLE_SIZE = 1 << 18

# A trait ending in 1 is the earlier phrase's, in 2 the later one's.
_TEMPLATES = [
    template.split()
    for template in """
    role1 role2 | role1 role2 between | role1 role2 head2 | role1 head1 role2
    role1 head1 role2 head2 | kind1 role2 head2 between | kind1 kind2 between
    role1 role2 verb | kind1 role2 head2 verb | kind1 role2 head2 voice between
    kind1 head1 kind2 voice between | role1 role2 after2 | role1 role2 before1
    role1 role2 before2 between | role1 after1 role2 | kind1 role2 first2 between
    kind1 first1 role2 | kind1 role2 head2 after2 | kind1 role2 head2 size2
    role1 role2 verb subject | kind1 role2 head2 before_head2 | kind1 role2 last2
    kind1 last1 role2 | kind1 kind2 voice subject between | kind1 role2 verb before2 head2
    role1 size1 role2 after2 | kind1 role2 ending2 voice
    """.strip()
    .replace("\n", "|")
    .split("|")
]
FEATURE_COUNT = len(_TEMPLATES)


def pair_features(parent: Node) -> NDArray[np.int32]:
    """For each two children, as `combinations` gives them: the weights' cells that apply."""
    if parent.features is None:
        parent.features = np.array(_cells(parent), np.int32).reshape(-1, FEATURE_COUNT)
    return parent.features


def _cells(parent: Node) -> list[int]:
    children, cells = parent.children, []
    verb = next((child for child in children if child.kind == "verbs"), None)
    shared = {
        "verb": parent.text,
        "voice": verb.opener if verb else parent.kind,
        "subject": children[0].text if children[0].kind == "nouns" else children[0].kind,
    }
    described = [_traits(children, index) for index in range(len(children))]
    for first, earlier in enumerate(described):
        values = shared | {f"{name}1": value for name, value in earlier.items()}
        for second in range(first + 1, len(children)):
            values.update({f"{name}2": value for name, value in described[second].items()})
            values["between"] = " ".join(sorted({c.kind for c in children[first + 1 : second]}))
            cells += [
                zlib.crc32("|".join([values[name] for name in template]).encode(), number)
                % TABLE_SIZE
                for number, template in enumerate(_TEMPLATES)
            ]
    return cells


def _role(node: Node) -> str:
    return f"{node.kind} {node.opener}"


def _traits(children: list[Node], index: int) -> dict[str, str]:
    node = children[index]
    texts = [leaf.text for leaf in node.leaves() if leaf.text != node.opener] or [node.text]
    return {
        "kind": node.kind,
        "role": _role(node),
        "head": node.text,
        "ending": node.text[-3:],
        "first": texts[0],
        "last": texts[-1],
        "size": str(min(len(texts), 4)),
        "before": _role(children[index - 1]) if index else "",
        "before_head": children[index - 1].text if index else "",
        "after": _role(children[index + 1]) if index + 1 < len(children) else "",
    }
