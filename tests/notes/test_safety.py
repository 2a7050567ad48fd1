import errno
import os
from itertools import count

import pytest

from yomifuda.core.errors import InputError, OutputError
from yomifuda.files.notes import changes
from yomifuda.files.notes.ledger import LEDGER_NAME

NOTE = "---\ntags: [own]\n---\ntext"


def test_tags_are_renewed_and_a_deleted_one_stays_out(notes):
    notes.put(NOTE)
    notes.write("a", "b", "c")
    notes.put(notes.get().replace("a, b", "mine, b"))
    for _ in range(2):
        notes.write("a", "b", "d")
        assert "[own, mine, b, d]" in notes.get()
    notes.undo()
    assert notes.get() == NOTE.replace("own", "own, mine")


@pytest.mark.parametrize("addition", ["", " and more"])
def test_a_renamed_note_is_recognised(notes, addition):
    path = notes.put(NOTE)
    notes.write("a", "b")
    moved = notes.put(notes.get() + addition, "sub/b.md")
    path.unlink()
    assert notes.rows()["sub/b.md"]["tags"] == ["own"]
    notes.undo()
    assert notes.files() == {moved: (NOTE + addition).encode()}


def test_a_copy_is_recognised(notes):
    notes.put(NOTE)
    notes.write("a")
    notes.put(notes.get(), "copy.md")
    notes.undo()
    assert notes.get() == notes.get("copy.md") == NOTE


def test_a_deleted_note_does_not_claim_the_tags_of_another(notes):
    path = notes.put("text")
    notes.write("a")
    path.unlink()
    notes.put("---\ntags: [a]\n---\nother", "b.md")
    notes.undo()
    assert "[a]" in notes.get("b.md")


@pytest.mark.parametrize(("first", "second"), [("", "sub"), ("sub", "")])
def test_a_folder_and_its_subfolder_agree(notes, first, second):
    notes.put(NOTE, "sub/a.md")
    notes.put("other")
    before = notes.files()
    notes.write("a", below=first)
    notes.write("b", below=second)
    assert "[own, b]" in notes.get("sub/a.md")
    notes.undo("sub")
    assert notes.get("sub/a.md") == NOTE and notes.get() != "other"
    notes.undo()
    assert notes.files() == before


@pytest.mark.parametrize("stored", range(3))
@pytest.mark.parametrize("tags", [("b", "c"), ("a",), None])
def test_a_kill_loses_nothing(notes, monkeypatch, stored, tags):
    for name in "ab":
        notes.put(NOTE + name, f"{name}.md")
    before, store, done = notes.files(), changes.store, []
    notes.write("a", "b")

    def dying(*given):
        if len(done) < stored:
            done.append(store(*given))
        if len(done) == stored:
            raise KeyboardInterrupt

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(changes, "store", dying)
        notes.write(*tags) if tags else notes.undo()
    assert [row["tags"] for row in notes.rows().values()] == [["own"], ["own"]]
    notes.write("a", "b", "c")
    assert all("[own, a, b, c]" in notes.get(name) for name in ("a.md", "b.md"))
    notes.undo()
    assert notes.files() == before


def test_a_note_edited_during_the_run_is_left_alone(notes):
    notes.put(NOTE)
    plan = notes.plan("a")
    path = notes.put("edited")
    plan.write()
    assert notes.files() == {path: b"edited"} and "during the run" in notes.warnings[0]


@pytest.mark.parametrize("step", ["os.fsync", "os.replace"])
def test_a_fault_of_the_disk_costs_only_its_note(notes, monkeypatch, step):
    monkeypatch.setattr(changes, "SYNCED_AT_ONCE", 3)
    for name in "abcde":
        notes.put(NOTE + name, f"{name}.md")
    before, plan, calls, replace = notes.files(), notes.plan("x"), count(), os.replace

    def failing(*given):
        if next(calls) == 2:  # the first is for the record
            raise OSError(errno.ENOSPC, "full")
        return replace(*given) if step == "os.replace" else None

    with monkeypatch.context() as patched:
        patched.setattr(step, failing)
        plan.write()
    assert len(plan.changes) == sum("[own, x]" in notes.get(f"{name}.md") for name in "abcde") == 4
    assert len(notes.warnings) == 1 and not list(notes.root.glob("*.partial"))
    notes.undo()
    assert notes.files() == before


def test_the_later_of_two_runs_at_once_stops(notes):
    notes.put(NOTE)
    plan = notes.plan("a")
    notes.write("b")
    with pytest.raises(OutputError, match="another run"):
        plan.write()
    assert "[own, b]" in notes.get()


def test_modes_and_links_are_respected(notes):
    private = notes.put(NOTE)
    private.chmod(0o600)
    notes.put(NOTE, "locked.md").chmod(0o444)
    (notes.root / "link").hardlink_to(notes.put(NOTE, "linked.md"))
    notes.write("a")
    assert private.stat().st_mode & 0o777 == 0o600 and notes.get() != NOTE
    assert (
        notes.get("locked.md") == notes.get("linked.md") == NOTE
        and sum("Left" in w for w in notes.warnings) == 2
    )


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ("{", "damaged"),
        ('{"format": 1, "notes": {"a.md": {"written": "own"}}}', "damaged"),
        ('{"format": 2}', "upgrade"),
    ],
)
def test_an_unreadable_record_stops_the_run(notes, record, message):
    notes.put(NOTE)
    notes.put(record, LEDGER_NAME)
    for action in (notes.rows, notes.undo):
        with pytest.raises(InputError, match=message):
            action()


def test_the_first_format_of_the_record_is_read(notes):
    notes.put(NOTE.replace("own", "own, a"))
    notes.put('{"format": 1, "notes": {"a.md": {"written": ["a"], "declined": ["b"]}}}', LEDGER_NAME)
    notes.write("b", "c")
    assert "[own, c]" in notes.get()
