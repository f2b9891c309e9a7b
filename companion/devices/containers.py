"""What a video's first bytes say, before FFmpeg sees it.

FFmpeg would draw a text file as video, follow a playlist to other files and hosts, and stop at a cut
without a word.
"""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

_MP4_FIRST_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free")
_MP4_NEEDED_BOXES = (b"moov", b"mdat")
_MP4_MOST_BOXES = 64  # a fragmented file has thousands, and plays up to any cut
_MATROSKA = bytes.fromhex("1a45dfa3")
_AVI_UNFINISHED = 0xFFFFFFFF
_HEAD_BYTES = 512
_VIDEO = re.compile(
    rb"""
      .{4}(ftyp|moov|mdat|wide|free|skip|pnot|styp|moof)  # MP4, QuickTime
    | RIFF.{4}AVI | \x1a\x45\xdf\xa3                      # AVI; Matroska, WebM
    | G.{187}G.{187}G | .{4}G.{191}G.{191}G               # MPEG transport streams
    | \x00{2,3}\x01                                       # MPEG program stream; bare H.264, H.265
    | (?=.{0,7}\x00).*\x00\x00\x01\xba                    # one behind a recorder's own binary header
    | \x30\x26\xb2\x75 | \x06\x0e\x2b\x34                 # WMV; MXF
    | FLV\x01 | OggS | GIF8 | DKIF | YUV4MPEG2
    """,
    re.DOTALL | re.VERBOSE,
)
_PICTURE = re.compile(
    rb"""
      \xff\xd8\xff | \x89PNG | RIFF.{4}WEBP | BM.{4}\x00{4} | II[*+]\x00 | MM\x00[*+]
    | \x00\x00\x01\x00 | .{4}ftyp(hei[cfx]|mif1|avif)
    """,
    re.DOTALL | re.VERBOSE,
)
_ANIMATION = b"GIF8"  # as likely to be a still
_VIDEO_SUFFIXES = {".3gp", ".avi", ".h264", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".webm"}


def is_video(file: str) -> bool:
    """By how the file begins, else by its name, so that a missing or damaged one gets the right complaint."""
    path, head = Path(file), b""
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as opened:
                head = opened.read(_HEAD_BYTES)
    if _PICTURE.match(head):
        return False
    sure = _VIDEO.match(head) and not head.startswith(_ANIMATION)
    return bool(sure) or path.suffix.lower() in _VIDEO_SUFFIXES


def fault_of(file: BinaryIO) -> str | None:
    """Why this is not a whole video, if it is not."""
    head = file.read(_HEAD_BYTES)
    if not head:
        return "the file is empty"
    if _PICTURE.match(head):
        return "is a picture, not a video"
    if not _VIDEO.match(head):
        return "is not a video"
    if _is_cut_off(file, head):
        return "the video is cut off before its end"
    return None


def _is_cut_off(file: BinaryIO, head: bytes) -> bool:
    length = file.seek(0, os.SEEK_END)
    if head[4:8] in _MP4_FIRST_BOXES:
        return _mp4_is_cut_off(file, length)
    if head[:4] == b"RIFF" and head[8:12] == b"AVI ":
        return length < int.from_bytes(head[4:8], "little") < _AVI_UNFINISHED
    if head[:4] == _MATROSKA:
        return _matroska_is_cut_off(file, length)
    return False


def _mp4_is_cut_off(file: BinaryIO, length: int) -> bool:
    start = 0
    for _ in range(_MP4_MOST_BOXES):
        file.seek(start)
        head = file.read(16)
        size, kind = int.from_bytes(head[:4]), head[4:8]
        if size == 1:
            size = int.from_bytes(head[8:])
        if size < 8 or kind == b"moof":
            return False
        start += size
        if start >= length:
            return start > length and kind in _MP4_NEEDED_BOXES
    return False


def _matroska_is_cut_off(file: BinaryIO, length: int) -> bool:
    end = 0
    for _element in ("header", "segment"):
        file.seek(end + 4)  # past the element's id
        first = int.from_bytes(file.read(1))
        if not first:
            return False
        more = 8 - first.bit_length()
        unknown = (1 << 7 * (more + 1)) - 1  # what a recorder writes until it has finished
        size = (first << 8 * more | int.from_bytes(file.read(more))) & unknown
        if size == unknown:
            return False
        end = file.tell() + size
        if end > length:
            return True
    return False
