"""How much memory a result holds. Results share arrays, so each large one is listed by its address."""

import gc
import sys
from collections.abc import Iterable, Iterator
from types import FrameType, FunctionType, ModuleType
from typing import Any

import numpy as np
import pyarrow as pa

Blocks = dict[int, int]  # bytes, by address

_LARGE = 4096  # bytes


def blocks_of(result: object, beside: Iterable[object] = ()) -> Blocks:
    """All that `result` keeps alive, short of what is `beside` it. Its small parts count as one block."""
    blocks: Blocks = {}
    seen, ahead, small = set(map(id, beside)), [result], 0
    while ahead:
        part = ahead.pop()
        if id(part) in seen or isinstance(part, type | ModuleType | FrameType):
            continue
        seen.add(id(part))
        for address, size in _own_blocks(part):
            if size < _LARGE:
                small += size
            else:
                blocks[address] = max(size, blocks.get(address, 0))
        # A function's globals belong to the program.
        ahead += (part.__closure__ or ()) if isinstance(part, FunctionType) else gc.get_referents(part)
    return {**blocks, id(blocks): small}


def total(held: Iterable[Blocks], without: Blocks) -> int:
    merged = {address: size for blocks in held for address, size in blocks.items()}
    return sum(size for address, size in merged.items() if address not in without)


def _own_blocks(part: Any) -> Iterator[tuple[int, int]]:
    if isinstance(part, np.ndarray):
        while isinstance(part.base, np.ndarray):  # a view keeps the whole alive
            part = part.base
        yield part.ctypes.data, part.nbytes
    elif isinstance(part, pa.ChunkedArray | pa.Array):
        for chunk in getattr(part, "chunks", [part]):
            yield from ((buffer.address, buffer.size) for buffer in chunk.buffers() if buffer)
    elif type(part).__module__ == "builtins":
        yield id(part), sys.getsizeof(part)
    else:  # a frame's own answer would read its cells, and count its arrays twice
        yield id(part), object.__sizeof__(part)
