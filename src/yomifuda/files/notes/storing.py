"""Carry an edit of a note's text over to its bytes and its file."""

import codecs
import hashlib
import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from yomifuda.files.notes.fields import NoteError
from yomifuda.files.notes.folder import decoded, load_bytes
from yomifuda.files.notes.front_matter import Note
from yomifuda.files.output import replacing

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_UNMARKED = ("utf-8", "cp932", "euc_jp", "euc_jis_2004", "cp1252", "utf-16-le", "utf-16-be", "iso2022_jp")


class Patch(NamedTuple):
    start: int
    end: int
    new: bytes
    digest: bytes  # of the file that it was made for

    def applied(self, data: bytes) -> bytes:
        return data[: self.start] + self.new + data[self.end :]


class Stored:
    """A note's bytes, with the encoding that they turn out to be in."""

    def __init__(self, path: Path, encoding: str | None):
        self._path, self._encoding = path, encoding
        self._data = load_bytes(path)
        self.text = decoded(self._data, path, encoding)
        self._mark, self._codec = self._find_codec()

    def can_hold(self, tag: str) -> bool:
        return tag.encode(self._codec, "replace").decode(self._codec) == tag

    def patch(self, old: Note, new: Note) -> Patch:
        """Only what differs is encoded: Shift_JIS has characters that do not come back as the same bytes."""
        was, now = (note.opening + note.source + note.closing for note in (old, new))
        start = _common_length(was, now)
        kept = _common_length(was[start:][::-1], now[start:][::-1])
        with suppress(UnicodeError, NoteError):
            first, last = (len(self._mark + was[:i].encode(self._codec)) for i in (start, len(was) - kept))
            middle = now[start : len(now) - kept].encode(self._codec)
            patch = Patch(first, last, middle, hashlib.sha256(self._data).digest())
            if decoded(patch.applied(self._data), self._path, self._encoding) == new.text:
                return patch
        raise NoteError("it would not read back the same in its encoding; save it as UTF-8")

    def _find_codec(self) -> tuple[bytes, str]:
        marked = [(mark, codec) for mark, codec in _MARKS if self._data.startswith(mark)]
        for mark, codec in marked + [(b"", codec) for codec in (self._encoding, *_UNMARKED) if codec]:
            with suppress(UnicodeError, LookupError):
                if not "".encode(codec) and self._data[len(mark) :].decode(codec) == self.text:
                    return mark, codec
        raise NoteError("its encoding cannot be written; save it as UTF-8")


def check_writable(path: Path) -> None:
    """Replacing a file would get round its being read-only, and would cut its hard links."""
    try:
        status = path.lstat()
    except OSError as error:
        raise NoteError(error.strerror) from None
    if not stat.S_ISREG(status.st_mode) or status.st_nlink > 1:
        raise NoteError("it is linked to another file")
    if not status.st_mode & 0o222 or not os.access(path, os.W_OK):
        raise NoteError("it is read-only")


def store(path: Path, patch: Patch) -> None:
    check_writable(path)
    data = load_bytes(path)
    try:
        status = path.stat()
        with replacing(path) as file:
            if hasattr(os, "fchown"):
                with suppress(OSError):
                    os.fchown(file.fileno(), status.st_uid, status.st_gid)
            with suppress(OSError):
                shutil.copystat(path, file.name)  # for extended attributes; the write renews the time
            file.write(patch.applied(data))
            file.flush()
            os.fsync(file.fileno())  # the slow step goes before the last look at the note
            if hashlib.sha256(data).digest() != patch.digest or load_bytes(path) != data:
                raise NoteError("it was edited during the run")
    except OSError as error:
        raise NoteError(error.strerror) from None


def _common_length(one: str, other: str) -> int:
    differences = (i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))
