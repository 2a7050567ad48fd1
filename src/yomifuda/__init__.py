"""Themes, tone and tags for Japanese and English text, with no training data; text fitted to a reader."""

from typing import TYPE_CHECKING

from yomifuda.api import build, evaluate_tags, load, tag, tag_details
from yomifuda.core.documents import DocumentTags, TagReason
from yomifuda.core.errors import ClusterError, InputError, OptionError, OutputError, StoreError, YomifudaError
from yomifuda.evaluation.tags import MethodScore

__all__ = [
    "ClusterError",
    "Collection",
    "DocumentTags",
    "InputError",
    "MethodScore",
    "OptionError",
    "OutputError",
    "StoreError",
    "TagReason",
    "YomifudaError",
    "build",
    "evaluate_tags",
    "load",
    "tag",
    "tag_details",
]

if TYPE_CHECKING:
    from yomifuda.collection import Collection
else:

    def __getattr__(name):
        """`Collection` brings in NumPy, and `import yomifuda` comes before every `--help`."""
        if name != "Collection":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from yomifuda.collection import Collection

        return Collection
