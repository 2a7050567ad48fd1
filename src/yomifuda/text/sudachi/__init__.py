"""Sudachi itself: how it is set up, and the processes that it runs in."""
