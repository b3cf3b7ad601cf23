"""Writes the index's file: records in order of key, in blocks that are compressed one by one."""

import json
import lzma
import struct
from pathlib import Path

FIRST_LINE = "runsleuth release index 1 {date}\n"
# A look-up unpacks one block, which at this size takes a few milliseconds. Smaller blocks compress worse.
BLOCK_BYTES = 256 * 1024


def compressed(data: bytes, holds_hashes: bool = False) -> bytes:
    alignment = {"lc": 0, "lp": 0, "pb": 0} if holds_hashes else {"pb": 0}
    options = {"id": lzma.FILTER_LZMA2, "preset": 6, "dict_size": 1 << 19, **alignment}
    return lzma.compress(data, check=lzma.CHECK_CRC32, filters=[options])


def blocks_of(records: dict[str, bytes]) -> list[tuple[str, bytes]]:
    """Each with its first key."""
    blocks: list[tuple[str, bytearray]] = []
    for key in sorted(records, key=str.encode):
        if not blocks or len(blocks[-1][1]) + len(records[key]) > BLOCK_BYTES:
            blocks.append((key, bytearray()))
        blocks[-1][1].extend(f"{key}\n".encode() + struct.pack("<I", len(records[key])) + records[key])
    return [(key, compressed(bytes(block), holds_hashes=key.startswith("lines/"))) for key, block in blocks]


def write_table(path: Path, date: str, packages: dict[str, object], records: dict[str, bytes]) -> None:
    blocks = blocks_of(records)
    sizes = [[key, len(block)] for key, block in blocks]
    header = compressed(f"{json.dumps(packages)}\n{json.dumps(sizes)}".encode())
    opening = FIRST_LINE.format(date=date).encode() + struct.pack("<I", len(header))
    path.write_bytes(b"".join([opening, header, *(block for _, block in blocks)]))
