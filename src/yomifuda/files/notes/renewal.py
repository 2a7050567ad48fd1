"""Put new tags in place of those that were written to a note before."""

from collections.abc import Sequence
from contextlib import suppress

from yomifuda.files.notes.editing import add_tags, checked, remove_tags, without
from yomifuda.files.notes.fields import NoteError
from yomifuda.files.notes.front_matter import Note, parse_note
from yomifuda.files.notes.ledger import body_digest
from yomifuda.files.notes.record import Entry
from yomifuda.files.notes.spelling import Home, fitting_tags


def renewed(note: Note, entry: Entry, tags: Sequence[str], home: Home) -> tuple[Note, Entry]:
    if note.matter.field.obstacle and (tags or entry.written):
        raise NoteError(note.matter.field.obstacle)
    base = _taken_back(note, entry)
    wanted = fitting_tags(base, home, tags, entry.declined)
    if set(wanted) == set(entry.written):
        new, wanted = note, list(entry.written)
    else:
        new = add_tags(base, wanted, prefers_block=home is Home.VAULT)
    made_matter = not base.opening or (entry.made_matter and bool(wanted))
    return new, Entry(
        tuple(wanted), entry.declined, base.field_text, new.field_text, made_matter, body_digest(note)
    )


def _taken_back(note: Note, entry: Entry) -> Note:
    """The note with the user's tags only, as it was written if they have not touched the list since."""
    if not entry.written:
        return note
    own = without(note.tags, entry.written)
    has_nothing_else = not own and not entry.before and "#" not in note.field_text
    if note.field_text == entry.after or has_nothing_else:
        with suppress(NoteError):
            base = note.spliced(*note.field_span, entry.before)
            if entry.made_matter and not base.source:
                base = parse_note(base.body)
            return checked(note, base, own)
    return remove_tags(note, entry.written)
