"""A collection that lives on: saved, grown, edited and searched."""

from yomifuda.collection.handle import Collection

__all__ = ["Collection"]
