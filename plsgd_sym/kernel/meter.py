"""A count of the work done, by which a search keeps to its budget. It has no bearing on what is accepted."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from math import inf


class OutOfBudget(Exception):
    """Not a rejection, so that nothing catches it on the way and remembers half a result."""


@dataclass
class Meter:
    # In about the cost of multiplying two terms.
    ticks: int = 0
    ceiling: float = inf

    def add(self, ticks: int) -> None:
        self.ticks += ticks
        if self.ticks > self.ceiling:
            raise OutOfBudget

    @contextmanager
    def allowing(self, ticks: int) -> Iterator[None]:
        outer, self.ceiling = self.ceiling, self.ticks + ticks
        try:
            yield
        finally:
            self.ceiling = outer


METER = Meter()
