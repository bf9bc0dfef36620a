"""Reads and writes the nodes of a graph's trees as docs/internals/storage.md lays them out."""

from dataclasses import dataclass
from io import BytesIO

CHILD = 4  # the column of a branch that holds row ids


def read_column(stream: BytesIO, count: int) -> list[int]:
    base_count, bits, shift = stream.read(3)
    bases = [int.from_bytes(stream.read(8)) for _ in range(base_count)]
    width = (base_count - 1).bit_length() + bits
    packed = int.from_bytes(stream.read((count * width + 7) // 8), "little")
    codes = (packed >> row * width & (1 << width) - 1 for row in range(count))
    return [bases[code >> bits] + ((code & (1 << bits) - 1) << shift) for code in codes]


@dataclass
class Node:
    height: int
    rows: list[list[int]]

    @classmethod
    def read(cls, body: bytes) -> "Node":
        stream = BytesIO(body)
        height, count = stream.read(1)[0], int.from_bytes(stream.read(2))
        columns = [read_column(stream, count) for _ in range(6 if height > 0 else 4)]
        return cls(height, [list(row) for row in zip(*columns, strict=True)])

    def write(self) -> bytes:
        """Each column has one base, 0, and codes of 64 bits."""
        columns = (
            bytes([1, 64, 0]) + bytes(8) + b"".join(term.to_bytes(8, "little") for term in column)
            for column in zip(*self.rows, strict=True)
        )
        return bytes([self.height]) + len(self.rows).to_bytes(2) + b"".join(columns)
