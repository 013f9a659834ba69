"""The miner: which continuations of some groups of uses are frequent.

A frequent phrase's uses are split by the next term, and only what is still frequent is split
again. That is Apriori pruning and a cut-off suffix sort in one.
"""

from typing import NamedTuple

import numpy as np

from phrasemine.runtime.kernels import Array, kernel, offsets_of, prefetch, signed, unsigned
from phrasemine.text.trie import Level

PARENT, TERM, DOCS, USES, START = range(5)  # columns of a group
_SEEN, _DOCS, _LAST_DOC, _CURSOR = range(4)  # columns of a term's tally
_AHEAD = 12


@kernel
def _split(
    records: Array,
    column: int,
    groups: Array,
    members: Array,
    rule: tuple[int, int, bool],
    tally: Array,
    work: Array,
    children: Array,
    grouped: Array,
) -> int:
    """Split each group of records by a column's term, and return the number of children.

    A child is kept when the tally's column `rule[0]` reaches `rule[1]`. A group's members ascend
    by document, and so do a child's. The tally is zero before and after. The children's members go
    to `grouped` if `rule[2]` says so.
    """
    measure, least, regroup = rule
    following, distinct = work[0], work[1]
    n_children = kept = 0
    spare = len(grouped) - 1  # takes the members that no child keeps, which saves a branch
    for group in range(len(groups)):
        start, size = unsigned(groups[group, START]), unsigned(groups[group, USES])
        n_distinct = unsigned(0)
        for use in range(size):
            prefetch(records, signed(members[start + use + unsigned(_AHEAD)]) * records.shape[1])
            record = members[start + use]
            term = records[record, column]
            doc = records[record, 0] + np.uint32(1)
            following[use] = distinct[n_distinct] = term
            n_distinct += unsigned(tally[term, _SEEN] == 0)
            tally[term, _SEEN] += 1
            tally[term, _DOCS] += tally[term, _LAST_DOC] != doc
            tally[term, _LAST_DOC] = doc
        first_child = n_children
        for place in range(n_distinct):
            term = distinct[place]
            tally[term, _CURSOR] = spare
            if tally[term, measure] >= least and term != 0:
                children[n_children, PARENT], children[n_children, TERM] = group, term
                children[n_children, DOCS] = tally[term, _DOCS]
                children[n_children, USES] = tally[term, _SEEN]
                children[n_children, START] = tally[term, _CURSOR] = kept
                kept += tally[term, _SEEN]
                n_children += 1
            tally[term, _SEEN] = tally[term, _DOCS] = tally[term, _LAST_DOC] = 0
        if n_children > first_child and regroup:
            for use in range(size):
                cursor = tally[following[use], _CURSOR]
                grouped[cursor] = members[start + use]
                tally[following[use], _CURSOR] = cursor + (cursor != spare)
    return n_children


class UseGroups(NamedTuple):
    """Phrases with their uses: a row for each, whose START and USES give its part of `members`."""

    rows: Array
    members: Array  # numbers of records, and a few more to read ahead into

    def only(self, chosen: Array) -> UseGroups:
        return UseGroups(self.rows.compress(chosen, axis=0), self.members)

    @property
    def firsts(self) -> Array:
        return self.members[self.rows[:, START]]


def consecutive(sizes: Array) -> UseGroups:
    rows = np.zeros((len(sizes), 5), np.int64)
    rows[:, USES] = sizes
    rows[1:, START] = np.cumsum(sizes)[:-1]
    return UseGroups(rows, np.arange(sizes.sum() + _AHEAD + 1, dtype=np.uint32))


class Miner:
    """`records` has a row (document, terms...) for each use. A term of 0 extends no phrase.

    A phrase is frequent with `least` documents, or uses. One thread may use a miner.
    """

    def __init__(self, records: Array, n_terms: int, least: int, *, by_uses: bool) -> None:
        self._records = records
        self._least = least
        self._measure = _SEEN if by_uses else _DOCS
        self._tally = np.zeros((n_terms, 4), np.uint32)
        self._work = np.empty((2, len(records) + 1), np.uint32)

    def split(self, groups: UseGroups, column: int, *, regroup: bool = True) -> UseGroups:
        """The frequent extensions of each group by a column's term, in the groups' order."""
        size = int(groups.rows[:, USES].sum())
        children = np.empty((size // self._least, 5), np.int64)
        grouped = np.empty(size * regroup + _AHEAD + 1, np.uint32)
        rule = (self._measure, self._least, regroup)
        found = _split(
            self._records, column, *groups, rule, self._tally, self._work, children, grouped
        )
        return UseGroups(children[:found], grouped)


def mine(
    records: Array, sizes: Array, n_terms: int, least: int, *, by_uses: bool = False
) -> list[Level]:
    """A level for each column of terms. The first one's parents are consecutive groups."""
    miner = Miner(records, n_terms, least, by_uses=by_uses)
    groups = consecutive(sizes)
    levels = []
    for column in range(1, records.shape[1]):
        rows, members = miner.split(groups, column, regroup=column + 1 < records.shape[1])
        groups = UseGroups(
            rows.take(np.argsort(rows[:, PARENT] << 32 | rows[:, TERM]), axis=0), members
        )
        levels.append(Level(*groups.rows[:, :START].T))
    return levels


def term_ranges(uses: Array, size: int) -> list[range]:
    """Consecutive ranges of terms with about `size` uses each. A commoner term has its own."""
    totals = offsets_of(uses)
    cuts = np.searchsorted(totals, np.arange(0, totals[-1], size), side="right") - 1
    edges = np.unique([1, *cuts, *np.flatnonzero(uses > size) + 1, len(uses)])
    edges = edges[edges > 0].tolist()
    return list(map(range, edges, edges[1:], strict=False)) or [range(1, 1)]
