"""SQLite checks the structure of its pages but not what they hold, so values carry checksums."""

import zlib


def checksum_of(*values: object) -> int:
    """Of values of any type, since damage can change a value's type too."""
    total = 0
    for value in values:
        total = zlib.crc32(value if isinstance(value, bytes) else str(value).encode(), total)
    return total
