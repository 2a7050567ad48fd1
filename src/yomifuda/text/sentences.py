"""Where sentences end."""

import re

# In normalised text, where a full stop within a word or a number is part of that word. NUL closes a text.
STOPS = "\0\n\v\f\x85\u2028\u2029。.!?"

LETTER_OR_DIGIT = "0-9A-Za-z０-９Ａ-Ｚａ-ｚ"
# In text as it was written.
SENTENCE_END = re.compile(
    r"[。｡！？](?![)）」])"
    r"|(?<![A-Za-z,\r])\r?\n|\n(?![a-z(])|\r(?!\n)"  # English may be wrapped within a sentence
    rf"|．(?![{LETTER_OR_DIGIT}])|(?<![{LETTER_OR_DIGIT}])．"
    r"|(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\b[A-Z])[.!?](?=\s)(?! [0-9])"
)
