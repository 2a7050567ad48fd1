"""Bytes to text."""

from yomifuda.core.errors import InputError, OptionError

# Those that Japanese and English text is saved in. Among all encodings, a short file is easily misjudged.
# UTF-16 needs its byte order mark, or a NUL in other text would pass for it.
WORD_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32", "cp932", "euc-jp", "iso-2022-jp")
PROSE_ENCODINGS = (*WORD_ENCODINGS, "cp1252")  # a few Japanese words alone would pass for cp1252
REMEDY = "save it as UTF-8 or, for documents, give --encoding"


def choose_encoding(sample: bytes, encoding: str | None, likely: tuple[str, ...] = PROSE_ENCODINGS) -> str:
    """The encoding that the user gave, or else that of the sample."""
    if encoding is None:
        import chardet

        found = chardet.detect(
            sample, include_encodings=likely, no_match_encoding="utf-8", compat_names=False
        )
        return "utf-8" if found["encoding"] in (None, "ascii") else str(found["encoding"])
    try:
        b"a".decode(encoding, "ignore")
    except (LookupError, ValueError):
        raise OptionError(f'there is no encoding "{encoding}"; try utf-8, cp932, euc-jp or utf-16') from None
    return encoding


def undecodable(name: str, encoding: str) -> InputError:
    return InputError(f"{name}: not {encoding} text; {REMEDY}")


def decode_text(data: bytes, name: str, encoding: str | None) -> str:
    """Without any byte order mark."""
    encoding = choose_encoding(data, encoding)
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise undecodable(name, encoding) from None
