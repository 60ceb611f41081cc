"""A count of the work done, by which a search keeps to its budget. It has no bearing on what is accepted."""

from dataclasses import dataclass


@dataclass
class Meter:
    # In about the cost of multiplying two terms.
    ticks: int = 0


METER = Meter()
