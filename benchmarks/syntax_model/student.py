"""The network in PyTorch, with the further tasks that shape its states in training."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, dropout

from language.syntax.network import LAYERS

EMBEDDING, HIDDEN, PAIR = 64, 80, 64
DISTANCES = 12
_DROPOUT = 0.2


class Batch(NamedTuple):
    """Sentences of one length."""

    traits: Tensor
    tags: Tensor
    roles: Tensor
    heads: Tensor
    swaps: Tensor  # Rows of a sentence's number and a row of its `Example.swaps`.
    candidates: Tensor
    present: Tensor


class Student(nn.Module):
    def __init__(self, traits: int, tags: int, roles: int, characters: int, pairs: int) -> None:
        super().__init__()
        width = 2 * HIDDEN
        self.embedding = nn.Embedding(traits, EMBEDDING, padding_idx=0)
        self.embedding.weight.data *= 0.15
        self.layers = nn.ModuleList(
            nn.LSTM(width if layer else EMBEDDING, HIDDEN, batch_first=True, bidirectional=True)
            for layer in range(LAYERS)
        )
        self.tag, self.role = nn.Linear(width, tags), nn.Linear(width, roles)
        self.arc = nn.Linear(width, 2 * PAIR)
        self.arc_distance = nn.Embedding(2 * DISTANCES + 1, 1)
        self.pair, self.swap = nn.Linear(width, 3 * PAIR), nn.Linear(PAIR, 1)
        self.meaning = nn.Linear(width, 64)
        self.character = nn.Embedding(characters, 64)
        self.character.weight.data *= 0.1
        self.usual = nn.Embedding(pairs, 1)
        self.usual.weight.data.fill_(-1.0)

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        """Summed over the words."""
        traits = batch.traits
        if self.training:  # So that it learns to read a word that it does not know.
            unknown = torch.rand(traits.shape[:2]) < 0.08
            traits = traits.clone()
            traits[..., :2] *= ~unknown[..., None]
        states = dropout(self.embedding(traits).sum(dim=2), _DROPOUT, self.training)
        for layer in self.layers:
            states = dropout(layer(states)[0], _DROPOUT, self.training)

        places = torch.arange(states.shape[1])
        apart = places[None] - places[:, None]
        child, head = self.arc(states).chunk(2, dim=2)
        arcs = child @ head.transpose(1, 2)
        arcs = arcs + self.arc_distance(apart.clamp(-DISTANCES, DISTANCES) + DISTANCES)[..., 0]
        sentence, *members, swapped = batch.swaps.unbind(dim=1)
        seen = zip(self.pair(states).chunk(3, dim=2), members, strict=True)
        hidden = torch.stack([view[sentence, member] for view, member in seen]).sum(dim=0)
        swaps = self.swap(hidden.relu())[..., 0]
        characters, pairs = batch.candidates.unbind(dim=3)
        wording = (self.character(characters) @ self.meaning(states)[..., None])[..., 0]
        wording = wording + self.usual(pairs)[..., 0]

        def chosen(scores: Tensor, wanted: Tensor) -> Tensor:
            return cross_entropy(scores.flatten(0, 1), wanted.flatten(), reduction="sum")

        def either(scores: Tensor, wanted: Tensor, weights: Tensor | None = None) -> Tensor:
            return binary_cross_entropy_with_logits(scores, wanted, weights, reduction="sum")

        return {
            "tag": chosen(self.tag(states), batch.tags),
            "role": 0.5 * chosen(self.role(states), batch.roles),
            "head": chosen(arcs, batch.heads),
            "swap": either(swaps, swapped.float()),
            "wording": 0.5 * either(wording, batch.present, (characters > 0).float()),
        }

    def reading_arrays(self) -> dict[str, np.ndarray]:
        """As `language.syntax.network` wants them."""
        arrays = {"embedding": _stored(self.embedding.weight)}
        arrays["arc_distance"] = _stored(self.arc_distance.weight)
        for name in ("tag", "role", "arc"):
            arrays |= _linear(name, getattr(self, name))
        for number, layer in enumerate(self.layers):

            def both(name: str, layer: nn.Module = layer) -> Tensor:
                ways = [getattr(layer, f"{name}_l0{way}") for way in ("", "_reverse")]
                entry, forget, new, out = torch.stack(ways).chunk(4, dim=1)
                return torch.cat([entry / 2, forget / 2, out / 2, new], dim=1)

            arrays[f"in{number}"] = _stored(both("weight_ih").transpose(1, 2))
            arrays[f"on{number}"] = _stored(both("weight_hh").transpose(1, 2))
            arrays[f"add{number}"] = _stored((both("bias_ih") + both("bias_hh"))[:, None])
        return arrays

    def order_arrays(self) -> dict[str, np.ndarray]:
        """As `translation.smt.masked.word_order` wants them."""
        return _linear("pair", self.pair) | _linear("swap", self.swap)


def _linear(name: str, layer: nn.Linear) -> dict[str, np.ndarray]:
    return {name: _stored(layer.weight.T), f"{name}_bias": _stored(layer.bias)}


def _stored(weights: Tensor) -> np.ndarray:
    return np.ascontiguousarray(weights.detach().numpy().astype(np.float16))
