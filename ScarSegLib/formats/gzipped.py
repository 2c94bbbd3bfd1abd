"""Unpacking a gzip file in large steps. The gzip module's steps of 8 kB take longer, and keep other threads waiting."""

import io
import zlib
from typing import Any, BinaryIO

_PACKED_BYTES = 2**19


class Unpacker(io.RawIOBase):
    """Raises EOFError if the file is cut short, and zlib.error if it is damaged or a checksum is wrong."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._stream = file, zlib.decompressobj(zlib.MAX_WBITS | 16)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while packed := self._packed():
            if unpacked := self._stream.decompress(packed, len(buffer)):
                buffer[: len(unpacked)] = unpacked
                return len(unpacked)
        return 0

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
