"""Tags with no training data for Japanese and English text, from one topic model."""

from yomifuda.api import tag
from yomifuda.core.errors import InputError, OptionError, OutputError, YomifudaError

__all__ = ["InputError", "OptionError", "OutputError", "YomifudaError", "tag"]
