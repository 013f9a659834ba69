"""The miner: which continuations of some groups of uses are frequent.

A frequent phrase's uses are split by the next term, and only what is still frequent is split
again. That is Apriori pruning and a cut-off suffix sort in one.
"""

import numpy as np

from phrasemine.kernels import Array, kernel, prefetch, signed, unsigned
from phrasemine.trie import Level

_PARENT, _TERM, _DOCS, _USES, _START = range(5)  # columns of a group
_SEEN, _HOLDERS, _LAST_DOC, _CURSOR = range(4)  # columns of a term's tally
_AHEAD = 12


@kernel
def _split(
    records: Array,
    column: int,
    groups: Array,
    members: Array,
    rule: tuple[int, int],
    tally: Array,
    work: Array,
    children: Array,
    grouped: Array,
) -> int:
    """Split each group of records by a column's term, and return the number of children.

    A child is kept when the tally's column `rule[0]` reaches `rule[1]`. A group's members ascend
    by document, and so do a child's. The tally is zero before and after.
    """
    measure, least = rule
    following, distinct = work[0], work[1]
    n_children = kept = 0
    spare = len(grouped) - 1  # takes the members that no child keeps, which saves a branch
    for group in range(len(groups)):
        start, size = unsigned(groups[group, _START]), unsigned(groups[group, _USES])
        n_distinct = unsigned(0)
        for use in range(size):
            prefetch(records, signed(members[start + use + unsigned(_AHEAD)]) * records.shape[1])
            record = members[start + use]
            term, doc = records[record, column], records[record, 0] + np.uint32(1)
            following[use] = distinct[n_distinct] = term
            n_distinct += unsigned(tally[term, _SEEN] == 0)
            tally[term, _SEEN] += 1
            tally[term, _HOLDERS] += tally[term, _LAST_DOC] != doc
            tally[term, _LAST_DOC] = doc
        first_child = n_children
        for place in range(n_distinct):
            term = distinct[place]
            tally[term, _CURSOR] = spare
            if tally[term, measure] >= least and term != 0:
                children[n_children, _PARENT], children[n_children, _TERM] = group, term
                children[n_children, _DOCS] = tally[term, _HOLDERS]
                children[n_children, _USES] = tally[term, _SEEN]
                children[n_children, _START] = tally[term, _CURSOR] = kept
                kept += tally[term, _SEEN]
                n_children += 1
            tally[term, _SEEN] = tally[term, _HOLDERS] = tally[term, _LAST_DOC] = 0
        if n_children > first_child and column + 1 < records.shape[1]:
            for use in range(size):
                cursor = tally[following[use], _CURSOR]
                grouped[cursor] = members[start + use]
                tally[following[use], _CURSOR] = cursor + (cursor != spare)
    return n_children


def mine(
    records: Array, sizes: Array, n_terms: int, least: int, *, by_uses: bool = False
) -> list[Level]:
    """A level for each column of terms in `records`; the first level's parents are the groups.

    `records` has a row (document, next terms...) for each use, in consecutive groups of the given
    sizes. A term of 0 ends a row. A phrase is frequent with `least` documents, or uses.
    """
    groups = np.zeros((len(sizes), 5), np.int64)
    groups[:, _USES], groups[1:, _START] = sizes, np.cumsum(sizes)[:-1]
    members = np.arange(len(records) + _AHEAD + 1, dtype=np.uint32)
    grouped = np.zeros_like(members)
    tally = np.zeros((n_terms, 4), np.uint32)
    work = np.empty((2, sizes.max(initial=0) + 1), np.uint32)
    children = np.empty((len(records) // least, 5), np.int64)
    rule = (_SEEN if by_uses else _HOLDERS, least)
    levels = []
    for column in range(1, records.shape[1]):
        found = _split(records, column, groups, members, rule, tally, work, children, grouped)
        order = np.argsort(children[:found, _PARENT] << 32 | children[:found, _TERM])
        groups = children.take(order, axis=0)
        levels.append(Level(*groups[:, :_START].T))
        members, grouped = grouped, members
    return levels
