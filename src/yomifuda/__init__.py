"""Tags with no training data for Japanese and English text, from one topic model."""

from yomifuda.api import build, evaluate_tags, load, tag, tag_details
from yomifuda.core.documents import DocumentTags, TagReason
from yomifuda.core.errors import ClusterError, InputError, OptionError, OutputError, StoreError, YomifudaError
from yomifuda.evaluation.tags import MethodScore

__all__ = [
    "ClusterError",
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
