"""Writes lzo.parquet into the current folder: fastparquet's pages, packed by liblzo2 in Hadoop's frames."""

import ctypes
import struct
from typing import Any

import fastparquet
import pandas

BLOCK_BYTES = 4096
library = ctypes.CDLL("liblzo2.so.2")


def pack(page: Any) -> bytes:
    plain, framed = bytes(page), b""
    for start in range(0, len(plain), BLOCK_BYTES):
        block = plain[start : start + BLOCK_BYTES]
        packed, length = ctypes.create_string_buffer(2 * BLOCK_BYTES), ctypes.c_size_t()
        scratch = ctypes.create_string_buffer(1 << 20)
        library.lzo1x_1_compress(block, ctypes.c_size_t(len(block)), packed, ctypes.byref(length), scratch)
        framed += struct.pack(">II", len(block), length.value) + packed.raw[: length.value]
    return framed


fastparquet.compression.compressions["LZO"] = pack
frame = pandas.DataFrame({"n": range(1000), "t": [str(n % 3) if n % 3 else None for n in range(1000)]})
fastparquet.write("lzo.parquet", frame.astype({"t": object}), compression="LZO")
