import pytest

from yomifuda.files.columns import ColumnChoice
from yomifuda.files.tables import file_table


@pytest.fixture
def table_of(tmp_path):
    def save_and_open(name, content, **choice):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file_table(path, ColumnChoice(**choice))

    return save_and_open
