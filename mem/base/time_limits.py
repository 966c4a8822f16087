"""Lets work that somebody waits for give up. What it has cached by then is kept for the next run.

A limit is on processor time, so that a busy machine gives the same answers as an idle one. The
clock only steps in much later.
"""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from typing import NamedTuple


class OutOfTime(BaseException):
    """Raised only within `time_limit`, whose caller catches it. No `except Exception` may."""


class Seconds(NamedTuple):
    processor: float  # with that of the git processes that have ended
    clock: float


_end: ContextVar[Seconds | None] = ContextVar("end", default=None)


def now() -> Seconds:
    return Seconds(processor=sum(os.times()[:4]), clock=time.monotonic())


@contextmanager
def time_limit(limit: Seconds) -> Iterator[None]:
    start, outer = now(), _end.get() or Seconds(inf, inf)
    end = Seconds(
        processor=min(start.processor + limit.processor, outer.processor),
        clock=min(start.clock + limit.clock, outer.clock),
    )
    token = _end.set(end)
    try:
        yield
    finally:
        _end.reset(token)


def check_time() -> float | None:
    """Call it before each slow step. Returns the seconds left on the clock, if it is limited."""
    end = _end.get()
    if end is None:
        return None
    processor, clock = now()
    if processor >= end.processor or clock >= end.clock:
        raise OutOfTime
    return end.clock - clock
