"""Unpacking a gzip file in large steps. The gzip module's steps of 8 kB take longer, and keep other threads waiting."""

from __future__ import annotations

import zlib
from typing import BinaryIO

_PACKED_BYTES = 2**17


class Unpacker:
    """Raises EOFError if the file is cut short, and zlib.error if it is damaged or a checksum is wrong."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._stream = file, zlib.decompressobj(zlib.MAX_WBITS | 16)

    def read(self, size: int) -> bytes:
        """Fewer bytes only at the end."""
        parts = []
        while size and (packed := self._packed()):
            parts.append(self._stream.decompress(packed, size))
            size -= len(parts[-1])
        return b"".join(parts)

    def _packed(self) -> bytes:
        if not self._stream.eof:
            if packed := self._stream.unconsumed_tail or self._file.read(_PACKED_BYTES):
                return packed
            raise EOFError
        # A file may be several streams in a row, with zeros after each.
        packed = self._stream.unused_data.lstrip(b"\0")
        while not packed and (more := self._file.read(_PACKED_BYTES)):
            packed = more.lstrip(b"\0")
        if packed:
            self._stream = zlib.decompressobj(zlib.MAX_WBITS | 16)
        return packed
