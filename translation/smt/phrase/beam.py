"""Beam search over stacks of partial translations, one stack for each count of covered words.

Moses scores every extension and then prunes. Here extensions wait in a heap under an estimate,
and only the most promising meet the language model (cube pruning, Huang and Chiang 2007).
"""

from collections.abc import Iterator, Mapping
from heapq import heapify, heappop, heappush, heapreplace
from itertools import count
from math import inf
from operator import attrgetter
from typing import NamedTuple

from translation.smt.phrase.escaping import Tokens
from translation.smt.phrase.language_model import END, START
from translation.smt.phrase.model import Model, Option, Step, orientation
from translation.smt.phrase.search import SourceSentence

SpanOptions = Mapping[tuple[int, int], list[Option]]

TRIES_PER_SURVIVOR = 4
BEAM_WIDTH = 9.0  # As a logarithm. Moses's 11.5 finds no better translations.
_CONTEXT_GAIN = 2.0  # What context is assumed to add, at most, to an extension's estimate.


class Node:
    """A search state. Its arcs are (score, previous node, option); `score` is the best one's."""

    __slots__ = ("after", "arcs", "coverage", "end", "outlook", "score", "start", "state")

    def __init__(
        self, coverage: int, start: int, end: int, state: str, after: tuple[float, ...]
    ) -> None:
        self.coverage, self.start, self.end = coverage, start, end
        self.state, self.after = state, after
        self.score = self.outlook = -inf
        self.arcs: list[tuple[float, Node, Option]] = []


class _Move(NamedTuple):
    start: int
    end: int
    coverage: int
    covered: int
    future: float
    options: list[Option]


# Minus the estimate, a tie-breaker, the option's rank, the score so far, the orientation.
_Waiting = tuple[float, int, int, float, int, Node, _Move]


class Search:
    def __init__(
        self,
        model: Model,
        sentence: SourceSentence,
        spans: SpanOptions,
        stack_size: int,
        distortion_limit: int,
    ) -> None:
        self._model, self._stack_size = model, stack_size
        self._length = len(sentence.tokens)
        self._limit = distortion_limit if distortion_limit >= 0 else self._length
        self._walls = sorted(sentence.walls)
        self._zones = [_mask(start, end) for start, end in sentence.zones]
        self._starting: list[list[tuple[int, int, list[Option]]]] = [[] for _ in sentence.tokens]
        for (start, end), options in sorted(spans.items()):
            self._starting[start].append((end, _mask(start, end), options))
        self._moves: dict[int, list[_Move]] = {}
        self._gap_scores: dict[int, list[float]] = {}
        self._futures: dict[int, float] = {_mask(0, self._length): 0.0}

    def run(self) -> list[Node]:
        """The complete translations. Empty if zones led every survivor into a dead end."""
        root = Node(0, -1, 0, START, (0.0, 0.0, 0.0))
        root.score = 0.0
        stack = [root]
        waiting: list[list[_Waiting]] = [[] for _ in range(self._length + 1)]
        ceilings = [-inf] * (self._length + 1)  # The best estimate that waits for each stack.
        limit, weight, serial = self._limit, self._model.distortion_weight, 0
        for covered in range(1, self._length + 1):
            for node in stack:
                last_start, last_end, after = node.start, node.end, node.after
                for move in self._moves_from(node.coverage):
                    start, end, _, now_covered, future, options = move
                    jump = abs(start - last_end)
                    if jump > limit:
                        continue
                    turn = orientation(last_start, last_end, start, end)
                    score = node.score + after[turn] - weight * jump
                    estimate = score + future + options[0].estimate + options[0].before[turn]
                    if estimate > ceilings[now_covered]:
                        ceilings[now_covered] = estimate
                    elif estimate < ceilings[now_covered] - BEAM_WIDTH:
                        continue
                    serial += 1
                    waiting[now_covered].append((-estimate, serial, 0, score, turn, node, move))
            stack = self._fill(waiting[covered], complete=covered == self._length)
            waiting[covered] = []
        return stack

    def _fill(self, heap: list[_Waiting], *, complete: bool) -> list[Node]:
        heapify(heap)
        step, weight = self._model.files.language.step, self._model.language_weight
        nodes: dict[object, Node] = {}
        best = -inf
        for _ in range(self._stack_size * TRIES_PER_SURVIVOR):
            if not heap or _CONTEXT_GAIN - heap[0][0] < best - BEAM_WIDTH:
                break
            _, serial, rank, so_far, turn, previous, move = heap[0]
            start, end, coverage, _, future, options = move
            option = options[rank]
            if (rank := rank + 1) < len(options):
                estimate = so_far + future + options[rank].estimate + options[rank].before[turn]
                heapreplace(heap, (-estimate, serial, rank, so_far, turn, previous, move))
            else:
                heappop(heap)

            language, state, states = 0.0, previous.state, option.states
            for index, word in enumerate(option.target):
                score, state = step(state, word)
                language += score
                if state == states[index]:  # From here on the context no longer matters.
                    language += option.remainders[index]
                    state = states[-1]
                    break
            if complete:
                language += step(state, END)[0]
            score = so_far + option.fixed + option.before[turn] + weight * language

            key = coverage, start, end, state, option.after
            if (node := nodes.get(key)) is None:
                node = nodes[key] = Node(*key)
            node.arcs.append((score, previous, option))
            if score > node.score:
                node.score, node.outlook = score, score + future
                if node.outlook > best:
                    best = node.outlook
        ranked = sorted(nodes.values(), key=attrgetter("outlook"), reverse=True)
        if complete:
            return ranked
        return [node for node in ranked[: self._stack_size] if node.outlook > best - BEAM_WIDTH]

    def _moves_from(self, coverage: int) -> list[_Move]:
        if (moves := self._moves.get(coverage)) is not None:
            return moves
        moves = self._moves[coverage] = []
        gap = _lowest_bit(~coverage)
        # A phrase that skips words must be able to jump back, and may not pass a wall.
        wall = next((wall for wall in self._walls if wall > gap), self._length)
        reach = min(gap + self._limit, wall, self._length)
        unfinished = [zone & ~coverage for zone in self._zones if 0 != zone & coverage != zone]
        for start in range(gap, max(reach, gap + 1)):
            for end, mask, options in self._starting[start]:
                if mask & coverage or (start > gap and end > reach):
                    break
                # It stays within an open zone, or else completes it.
                if unfinished and any(mask & rest not in (mask, rest) for rest in unfinished):
                    continue
                reached = coverage | mask
                future = self._future(reached)
                if future > -inf:
                    moves.append(_Move(start, end, reached, reached.bit_count(), future, options))
        return moves

    def _future(self, coverage: int) -> float:
        """The best score that the uncovered words could get, ignoring order and context."""
        if (future := self._futures.get(coverage)) is not None:
            return future
        start = _lowest_bit(~coverage)
        ahead = coverage >> start
        end = start + _lowest_bit(ahead) if ahead else self._length
        future = self._gap_score(start, end) + self._future(coverage | _mask(start, end))
        self._futures[coverage] = future
        return future

    def _gap_score(self, start: int, end: int) -> float:
        """The list for an end holds the scores of the gaps that reach it, shortest first."""
        scores = self._gap_scores.setdefault(end, [0.0])
        for first in range(end - len(scores), start - 1, -1):
            best = -inf
            for last, _, options in self._starting[first]:
                if last > end:
                    break
                best = max(best, options[0].estimate + scores[end - last])
            scores.append(best)
        return scores[end - start]


def best_paths(complete: list[Node]) -> Iterator[tuple[float, tuple[Step, ...]]]:
    """Distinct translations, best first, by A* search backward through the recombined arcs."""
    serial = count()
    heap: list[tuple[float, int, Node, Tokens, tuple[Step, ...]]]
    heap = [(-node.score, -next(serial), node, (), ()) for node in complete]
    heapify(heap)
    seen: set[tuple[Node, Tokens]] = set()
    while heap:
        cost, _, node, words, steps = heappop(heap)
        if (node, words) in seen:
            continue
        seen.add((node, words))
        if not node.arcs:
            yield -cost, steps
        for score, previous, option in node.arcs:
            longer = (Step(node.start, node.end, option), *steps)
            loss = node.score - score
            heappush(heap, (cost + loss, -next(serial), previous, option.target + words, longer))


def _mask(start: int, end: int) -> int:
    return (1 << end) - (1 << start)


def _lowest_bit(bits: int) -> int:
    return (bits & -bits).bit_length() - 1
