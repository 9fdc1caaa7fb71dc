"""The best order of some phrases, given what is won by swapping each two."""


def best_order(gains: list[list[float]]) -> list[int]:
    """`gains[i][j]` is won by putting j before i. Parts that nothing crosses are solved apart."""
    order: list[int] = []
    start = reach = 0
    for first, row in enumerate(gains):
        reach = max([reach, first, *(at for at in range(first + 1, len(row)) if row[at] > 0)])
        if reach == first:
            order += _best_swaps(gains, start, first + 1) if first > start else [first]
            start = first + 1
    return order


def _best_swaps(gains: list[list[float]], low: int, high: int) -> list[int]:
    """The best order that swapping neighbouring blocks can reach."""
    best = {(start, start + 1): (0.0, [start]) for start in range(low, high)}
    for width in range(2, high - low + 1):
        for start in range(low, high - width + 1):
            end, swap = start + width, 0.0
            most, chosen = -1.0, (start + 1, False)
            for middle in range(start + 1, end):
                moved = middle - 1
                swap += sum(gains[moved][middle:end])
                swap -= sum([gains[earlier][moved] for earlier in range(start, moved)])
                gain = best[start, middle][0] + best[middle, end][0] + max(swap, 0.0)
                if gain > most:
                    most, chosen = gain, (middle, swap > 0)
            left, right = best[start, chosen[0]][1], best[chosen[0], end][1]
            best[start, end] = most, right + left if chosen[1] else left + right
    return best[low, high][1]
