"""One step of the hierarchy: a phrase's uses, split by the words to their left and right.

Each longer phrase lies in a cell (words added on the left, words added on the right). A phrase that
the rules delete is split again, so that what pointed to it points to its own expansions.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from phrasemine.analyses.hierarchy.rules import LONGEST, Rules, records_at
from phrasemine.indexing.miner import DOCS, PARENT, START, USES, UseGroups, consecutive
from phrasemine.runtime import effort
from phrasemine.runtime.kernels import Array


class Expansion(NamedTuple):
    terms: tuple[int, ...]
    docs: int
    places: Array


def _joined(parts: list[UseGroups]) -> UseGroups:
    """A cell's phrases as reached from its two neighbours. A phrase's first use identifies it."""
    if len(parts) == 1:
        return parts[0]
    one, other = parts
    rows = other.rows.compress(~np.isin(other.firsts, one.firsts, kind="table"), axis=0)
    rows[:, START] += len(one.members)
    return UseGroups(np.concatenate([one.rows, rows]), np.concatenate([one.members, other.members]))


class Expansions:
    def __init__(self, rules: Rules, places: Array, length: int) -> None:
        """Of the phrase of a length that stands at some ascending places."""
        effort.expect(len(places), 500)
        self._places, self._length = places, length
        self._reach = reach = max(LONGEST - length, 0)
        self._records = records_at(rules.snapshot.shards, places, reach, length + reach)
        self._kept: list[tuple[int, int, UseGroups]] = []
        miner = rules.miner(self._records)
        cells = {0: [consecutive(np.array([len(places)]))]}
        for added in range(reach + 1 if len(places) > 1 else 0):
            following = defaultdict(list)
            for left, parts in cells.items():
                phrases = _joined(parts)
                first = 1 + reach - left
                end = 1 + reach + length + added - left
                edges = self._records[phrases.firsts][:, [first, end - 1]]
                deleted = (
                    rules.is_function[edges[:, 0]] | rules.is_function[edges[:, 1]] | (added == 0)
                )
                room, longer = reach - added, []
                sides = {
                    left + 1: range(first - 1, first - 1 - room, -1),
                    left: range(end, end + room),
                }
                for cell, columns in sides.items() if room else ():
                    longer.append((cell, side := miner.split(phrases, columns[0])))
                    if not deleted.all():
                        undecided = side.only(~deleted[side.rows[:, PARENT]])
                        deleted |= rules.gives_way(miner, phrases, undecided, columns[1:])
                self._kept.append((first, end, phrases.only(~deleted)))
                for cell, side in longer:
                    if len((side := side.only(deleted[side.rows[:, PARENT]])).rows):
                        following[cell].append(side)
            cells = following

    def commonest(self, k: int) -> list[Expansion]:
        """By uses, then documents, then alphabetically."""
        uses = np.concatenate([[0], *(phrases.rows[:, USES] for *_, phrases in self._kept)])
        # A phrase that holds this one several times is found once for each.
        enough = min(k * LONGEST, len(uses))
        least = np.partition(uses, -enough)[-enough]
        found = {}
        for first, end, phrases in self._kept:
            best = phrases.only(phrases.rows[:, USES] >= least)
            terms = self._records[best.firsts, first:end].tolist()
            for own, row in zip(terms, best.rows.tolist(), strict=True):
                members = best.members[row[START] : row[START] + row[USES]]
                found[-row[USES], -row[DOCS], tuple(own)] = (members, first - 1 - self._reach)
        return [
            Expansion(key[2], -key[1], self._places[found[key][0]] + found[key][1])
            for key in sorted(found)[:k]
        ]

    def alone(self) -> Array:
        """Whether each use stands in none of the expansions."""
        is_alone = np.ones(len(self._places), np.bool_)
        for *_, (rows, members) in self._kept:
            sizes = rows[:, USES]
            offsets = np.repeat(rows[:, START] - np.cumsum(sizes) + sizes, sizes)
            is_alone[members[offsets + np.arange(len(offsets))]] = False
        return is_alone
