"""The bundled, model-written samples."""

from pathlib import Path


def sample_path(name: str) -> Path:
    return Path(__file__).with_name(f"{name}.csv")
