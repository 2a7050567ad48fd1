"""The settings that the sampler accepts."""

from numbers import Integral, Real

from yomifuda.core.errors import OptionError

MAX_TOPICS = 10_000
# Within these bounds no float32 weight overflows or vanishes.
MIN_PRIOR, MAX_PRIOR = 1e-10, 1e10


def check_options(
    *, topics: object = 1, alpha: object = 1, beta: object = 1, iterations: object = 1, seed: object = 1
) -> None:
    """Raise OptionError unless every setting given is usable."""
    if not isinstance(topics, Integral) or not 1 <= int(topics) <= MAX_TOPICS:
        raise OptionError(f"topics must be a whole number from 1 to {MAX_TOPICS}, not {topics!r}")
    for name, prior in (("alpha", alpha), ("beta", beta)):
        if not isinstance(prior, Real) or prior < MIN_PRIOR or not prior <= MAX_PRIOR:
            raise OptionError(f"{name} must be a number from {MIN_PRIOR:g} to {MAX_PRIOR:g}, not {prior!r}")
    if not isinstance(iterations, Integral) or iterations < 1:
        raise OptionError(f"iterations must be a whole number of at least 1, not {iterations!r}")
    if not isinstance(seed, Integral):
        raise OptionError(f"seed must be a whole number, not {seed!r}")
