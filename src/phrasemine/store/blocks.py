"""An array of every shard, verified a block at a time as queries reach it."""

import numpy as np

from phrasemine.runtime.kernels import Array, kernel, offsets_of
from phrasemine.store.pack import BLOCK_BYTES, Pack

_MOST_IN_PARTS = 0.25  # once this share is verified, doing the rest spares all later questions


@kernel
def _unverified(
    ranges: tuple[Array, ...], layout: tuple[Array, Array, int], verified: Array, found: Array
) -> int:
    """List the blocks that some ranges reach and that are not verified, as far as there is room."""
    (shards, starts, ends), (sizes, first_blocks, per_block) = ranges, layout
    size = 0
    for span in range(len(shards)):
        start = max(starts[span], 0)
        end = min(ends[span], sizes[shards[span]])
        for own in range(start // per_block, (end - 1) // per_block + 1 if end > start else 0):
            block = first_blocks[shards[span]] + own
            if not verified[block] and (size == 0 or found[size - 1] != block):
                found[size] = block
                size += 1
                if size == len(found):
                    return size
    return size


class Blocks:
    def __init__(self, packs: list[Pack], name: str) -> None:
        self._packs, self._name = packs, name
        self.arrays = [pack.unverified(name) for pack in packs]
        self._per_block = BLOCK_BYTES // self.arrays[0].itemsize
        self._sizes = np.array(list(map(len, self.arrays)))
        self._starts = offsets_of(-(-self._sizes // self._per_block))
        self._verified = np.zeros(self._starts[-1], np.bool_)
        self.is_whole = False

    def verify_all(self) -> None:
        if not self.is_whole:
            for pack in self._packs:
                _ = pack[self._name]
            self.is_whole = True

    def verify(self, shards: Array, starts: Array, ends: Array) -> None:
        """Some ranges of elements, each in a shard. They may reach past its array's ends."""
        ranges = tuple(map(np.ascontiguousarray, (shards, starts, ends)))
        layout = (self._sizes, self._starts, self._per_block)
        found = np.empty(4096, np.int64)
        while not self.is_whole and (size := _unverified(ranges, layout, self._verified, found)):
            blocks = np.unique(found[:size])
            owners = self._starts.searchsorted(blocks, "right") - 1
            for shard in np.unique(owners).tolist():
                own = blocks[owners == shard] - self._starts[shard]
                self._packs[shard].verify_blocks(self._name, own.tolist())
            self._verified[blocks] = True
            if self._verified.mean() > _MOST_IN_PARTS:
                self.verify_all()
