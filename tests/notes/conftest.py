import pytest

from yomifuda.files.notes.changes import Plan
from yomifuda.files.notes.folder import Folder


class Notes:
    def __init__(self, root):
        self.root, self.warnings = root, []

    def put(self, content, name="a.md"):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def get(self, name="a.md"):
        return (self.root / name).read_bytes().decode()

    def files(self):
        return {path: path.read_bytes() for path in self.root.rglob("*") if path.is_file()}

    def folder(self, below="", encoding=None):
        return Folder(self.root / below, encoding, self.warnings.append)

    def rows(self, below="", encoding=None):
        rows = self.folder(below, encoding).rows()
        return {row.fields()["id"]: row.fields() for row in rows}

    def plan(self, *tags, below="", encoding=None):
        folder = self.folder(below, encoding)
        plan = Plan(folder, self.warnings.append)
        plan.tag([(row.fields()["id"], tags) for row in folder.rows()])
        return plan

    def write(self, *tags, **options):
        self.plan(*tags, **options).write()

    def undo(self, below=""):
        plan = Plan(self.folder(below), self.warnings.append)
        plan.undo()
        plan.write()


@pytest.fixture
def notes(tmp_path, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)
    return Notes(tmp_path)
