"""Tags with no training data for Japanese and English text, from one topic model."""

from yomifuda.api import build, evaluate_tags, load, tag, tag_details
from yomifuda.core.documents import DocumentTags, TagReason
from yomifuda.core.errors import InputError, OptionError, OutputError, StoreError, YomifudaError
from yomifuda.evaluation.reference import MethodScore

__all__ = [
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
