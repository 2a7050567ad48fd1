import csv
import os
import shutil

import pytest
from hypothesis import settings

from yomifuda.cli.tag import SAMPLE

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")
os.environ["YOMIFUDA_LANGUAGE"] = "en"  # whatever the locale, and for commands that tests start too


@pytest.fixture
def reviews_file(tmp_path):
    """A copy of the bundled sample, alone in its folder."""
    return shutil.copyfile(SAMPLE, tmp_path / "reviews.csv")


@pytest.fixture
def reviews():
    with SAMPLE.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
