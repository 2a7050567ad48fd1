"""Random keys that depend on what is being sampled, never on which worker samples it."""

from hashlib import blake2b


def key_for(seed: int, *place: int) -> int:
    """A signed 64-bit key for one place in a run, such as a sweep and a block."""
    name = " ".join(hex(number) for number in (seed, *place))
    return int.from_bytes(blake2b(name.encode(), digest_size=8).digest(), "little", signed=True)
