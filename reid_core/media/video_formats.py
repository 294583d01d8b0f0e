"""The video containers that Resight reads, and what their first bytes say."""

import re
import uuid
from pathlib import PurePath

CLIP_FORMAT_NAMES = "MP4, MOV, AVI or ASF"
CLIP_SUFFIXES = frozenset({".mp4", ".m4v", ".mov", ".avi", ".asf", ".wmv"})
UNSUPPORTED_CLIP_SUFFIXES = frozenset({".mkv", ".webm", ".mts", ".m2ts", ".mpg", ".mpeg", ".flv"})
HEAD_BYTES = 2**20

_ASF_HEADER = uuid.UUID("75b22630-668e-11cf-a6d9-00aa0062ce6c").bytes_le
_ASF_FILE_PROPERTIES = uuid.UUID("8cabdca1-a947-11cf-8ee4-00c00c205365").bytes_le
# FFmpeg is told which reader to use. Left to guess, it would follow a playlist to other files and to the network.
_DEMUXERS = {
    "mov": rb"....(ftyp|moov|mdat|wide|free|skip|pnot)",
    "avi": rb"RIFF....AVI",
    "asf": re.escape(_ASF_HEADER),
}


def is_clip(path: PurePath) -> bool:
    """Includes kinds that cannot be read, so that they are reported rather than lost."""
    return path.suffix.lower() in CLIP_SUFFIXES | UNSUPPORTED_CLIP_SUFFIXES


def demuxer_for(head: bytes) -> str | None:
    return next((name for name, signature in _DEMUXERS.items() if re.match(signature, head, re.DOTALL)), None)


def promised_bytes(head: bytes) -> int:
    """How long an AVI or ASF file says that it is, or 0. FFmpeg reads a shorter one without complaint."""
    if head.startswith(b"RIFF"):
        size = int.from_bytes(head[4:8], "little")
        return 0 if size == 0xFFFFFFFF else size  # as written to a stream
    if head.startswith(_ASF_HEADER) and (at := head.find(_ASF_FILE_PROPERTIES)) >= 0:
        return int.from_bytes(head[at + 40 : at + 48], "little")
    return 0
