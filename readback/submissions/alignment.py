"""Which of a student's cells is which cell of the handout, by their ids, text and order.

A handout's *fixed* cells are all but its answer cells: its text, given code and tests.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from readback.reading.notebook import Cell

SAME, ALIKE, NAMED, STUB = 10, 6, 3, 1
"""What a pair of cells weighs, plus one for each id that they share.

Any question outweighs an answer cell, so a cell that was moved belongs where it now stands.
"""
LIKENESS, COMPARED = 60, 500
"""Two cells are alike if this percentage agrees, of so many characters at their starts."""
MIN_MERGED = 20
"""A shorter fixed cell may well recur in the middle of an answer by chance."""
Pairs = dict[int, dict[int, int]]


@dataclass(frozen=True)
class Alignment:
    """`cells` are the student's, with any that were merged taken apart again.

    `twins` has the handout's position for each of those that was handed out, by its own position.
    `moved` are the twins that stand out of order.
    """

    cells: list[Cell]
    twins: dict[int, int]
    moved: set[int]


def align(cells: Sequence[Cell], handout: Sequence[Cell]) -> Alignment:
    apart = [*_unmerged(cells, handout)]
    pairs = _pairs(apart, handout)
    twins, moved = _in_order(pairs, len(handout)), set()
    rest = sorted((-w, i, j) for i in pairs.keys() - twins.keys() for j, w in pairs[i].items())
    for weight, i, j in rest:
        is_known = -weight >= SAME or _shared_ids(apart[i], handout[j])
        is_free = i not in twins and j not in twins.values()
        if is_known and is_free and handout[j].role != "solution":
            twins[i] = j
            moved.add(i)
    return Alignment(apart, twins, moved)


def _shared_ids(cell: Cell, other: Cell) -> int:
    return sum(name in other.names for name in cell.names)


def _unmerged(cells: Sequence[Cell], handout: Sequence[Cell]) -> Iterator[Cell]:
    """A fixed cell that is missing may have been merged into another."""
    absent = Counter(each.text for each in handout if each.role != "solution")
    absent.subtract(each.text for each in cells)
    lost = [each for each in handout if each.text and absent[each.text] > 0]
    lost.sort(key=lambda each: -len(each.text))
    handed_out = {each.text for each in handout}
    for cell in cells:
        if cell.text in handed_out or len(parts := _cut(cell, lost)) < 2:
            yield cell
            continue
        origin = [e for e in handout if e.role != "solution" and _shared_ids(cell, e)]
        cut_from = "locked" if any(each.is_locked_code for each in origin) else "open"
        rest = replace(cell, names=() if origin else cell.names, cut_from=cut_from)
        for part in parts:
            if isinstance(part, Cell):
                yield part
            else:
                yield replace(rest, source=part)
                rest = replace(rest, names=(), plots=())


def _cut(cell: Cell, lost: list[Cell]) -> list[Cell | str]:
    """The lost cells that stand whole in this one, and the text between them."""
    parts: list[Cell | str] = [cell.source]
    for each in (each for each in lost if each.text in cell.source):
        whole = rf"(?m)^{re.escape(each.text)}[ \t]*$"
        if len(each.text) < MIN_MERGED:
            whole = rf"(?m)\A\s*^{re.escape(each.text)}$|^{re.escape(each.text)}\s*\Z"
        for at, part in enumerate(parts):
            if isinstance(part, str) and len(halves := re.split(whole, part, maxsplit=1)) == 2:
                before, after = (half.strip("\n") for half in halves)
                parts[at : at + 1] = [p for p in (before, each, after) if str(p).strip()]
                break
    return parts


def _pairs(cells: Sequence[Cell], handout: Sequence[Cell]) -> Pairs:
    """The weight of each pair that could be twins. A cell with an answer's id is no fixed cell."""
    by_id: dict[str, set[int]] = defaultdict(set)
    by_text: dict[str, set[int]] = defaultdict(set)
    for j, each in enumerate(handout):
        for name in each.names:
            by_id[name].add(j)
        if each.text:
            by_text[each.text].add(j)
    pairs: Pairs = {}
    for i, cell in enumerate(cells):
        named = {j for name in cell.names for j in by_id.get(name, ())}
        same = by_text.get(cell.text, set())
        answers = {j for j in named if handout[j].role == "solution"}
        pairs[i] = {}
        for j in answers or same or named:
            other = handout[j]
            if other.role == "solution":
                weight = NAMED if j in named else STUB
            elif j in same or other.role or cell.kind == other.kind:
                weight = SAME if j in same else ALIKE if _is_alike(cell, other) else NAMED
            else:
                continue
            pairs[i][j] = weight + _shared_ids(cell, other)
    found = {j for some in pairs.values() for j, weight in some.items() if weight >= ALIKE}
    lost = [j for j, each in enumerate(handout) if j not in found and each.role != "solution"]
    for i in (i for i, some in pairs.items() if not some):
        pairs[i] = {j: ALIKE for j in lost if _is_alike(cells[i], handout[j])}
    return {i: some for i, some in pairs.items() if some}


def _is_alike(cell: Cell, fixed: Cell) -> bool:
    from rapidfuzz.fuzz import ratio

    if (cell.kind == "code") != (fixed.kind == "code") or not fixed.text:
        return False
    start = fixed.text[:COMPARED]
    is_near = ratio(cell.text[:COMPARED], start, score_cutoff=LIKENESS)
    return bool(is_near) or (len(start) >= MIN_MERGED and start in cell.text)


def _in_order(pairs: Pairs, size: int) -> dict[int, int]:
    """The heaviest set of pairs that is in order on both sides."""
    if all(len(some) == 1 for some in pairs.values()):
        only = {i: min(some) for i, some in pairs.items()}
        if all(first < second for first, second in pairwise(only.values())):
            return only
    # best[j] is the weight and the pairs of the best set within the handout's first j cells.
    best: list[tuple[int, tuple[tuple[int, int], ...]]] = [(0, ())] * (size + 1)
    for i, some in pairs.items():
        before = best.copy()
        for j in range(min(some), size):
            if j in some and (weight := before[j][0] + some[j]) > best[j + 1][0]:
                best[j + 1] = weight, (*before[j][1], (i, j))
            if best[j][0] > best[j + 1][0]:
                best[j + 1] = best[j]
    return dict(best[size][1])
