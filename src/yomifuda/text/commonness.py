"""How common a word is in language at large, from wordfreq's lists."""

from functools import cache

RAREST = 25  # for every word that the lists lack; they end at 30


@cache
def _table() -> dict[str, int]:
    import wordfreq  # slow to import, and searching never needs it

    table: dict[str, int] = {}
    for language in ("ja", "en"):
        # Band i holds the words of frequency 10 ** (-i / 100).
        for band, words in reversed(list(enumerate(wordfreq.get_frequency_list(language, "small")))):
            table.update(dict.fromkeys((word.rstrip("ー") for word in words), (900 - band) // 10))
    return table


def commonness(text: str) -> int:
    """Ten times the Zipf value: 60 is once in a thousand words, and 30 once in a million."""
    return _table().get(text.casefold().rstrip("ー"), RAREST)
