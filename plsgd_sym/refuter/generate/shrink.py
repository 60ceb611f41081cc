"""Simplifies a failing trial until a reader can check it by hand."""

from __future__ import annotations

from collections.abc import Callable

from gmpy2 import mpq

from plsgd_sym.refuter import tuning
from plsgd_sym.refuter.exact.numbers import ONE, bits
from plsgd_sym.refuter.generate.build import DIMENSION, Candidate
from plsgd_sym.refuter.generate.choices import Gene, numbers
from plsgd_sym.refuter.generate.explorer import Choice, Explorer
from plsgd_sym.refuter.generate.trials import Trial

_PLAIN = numbers("1 2 1/2 3 1/3 2/3 3/2 4 1/4 3/4 5 1/5 4/5 8 1/8 7/8 10 1/10 9/10 20 100 1/100").values


class Shrinker:
    def __init__(self, explorer: Explorer, trial: Trial, work: int, is_sound: Callable[[Candidate], bool]) -> None:
        self.explorer, self.limit, self.is_sound = explorer, explorer.work + work, is_sound
        # Ever simpler failing trials.
        self.history = [trial]
        self._tried: set[Gene] = set()

    def run(self) -> list[Trial]:
        self._try(self._simplest(lambda choice: choice.gene == DIMENSION))
        for name in dict.fromkeys(choice.gene[0] for choice in self._choices()):
            self._try(self._simplest(lambda choice, name=name: choice.gene[0] == name))  # type: ignore[misc]
        for _ in range(tuning.SHRINKING_PASSES):
            stages = len(self.history)
            self._one_by_one()
            self._move_points_instead()
            if len(self.history) == stages:
                break
        self._round_numbers()
        return self.history

    def _choices(self) -> list[Choice]:
        return self.explorer.choices(self.history[-1])

    def _simplest(self, wanted: Callable[[Choice], bool]) -> list[Choice]:
        return [c.to(c.pool.distinct[0]) for c in self._choices() if wanted(c) and c.value != c.pool.distinct[0]]

    def _try(self, choices: list[Choice], is_better: Callable[[Trial], bool] = lambda _: True) -> bool:
        last = self.history[-1]
        varied = self.explorer.varied(last, choices) if choices and self.explorer.work < self.limit else None
        if not varied or not varied.fails_as(last) or not is_better(varied):
            return False
        if varied.candidate is last.candidate or self.is_sound(varied.candidate):
            self.history.append(varied)
        return self.history[-1] is varied

    def _one_by_one(self) -> None:
        for choice in self._choices():
            last = self.history[-1]
            if choice.gene in (last.point if choice.of_point else last.candidate.genome).pools:
                options = choice.pool.simpler(choice.value)
                if not choice.of_point:
                    # Rebuilding a candidate is dear, so only the simplest value gets a second chance.
                    options = options[: 1 if choice.gene in self._tried else tuning.SIMPLER_VALUES]
                    self._tried.add(choice.gene)
                any(self._try([choice.to(value)]) for value in options)

    def _move_points_instead(self) -> None:
        """`t²/2` at 1 reads better than `(t − 1)²/2` at 0."""
        if centred := self._simplest(lambda choice: choice.gene[-1] == "centre"):
            places = [c for c in self._choices() if type(c.gene[-1]) is int and c.pool.scales and c.value == 0]
            any(self._try([*centred, place.to(ONE)]) for place in places[:4])

    def _round_numbers(self) -> None:
        """A number that was fitted to a boundary may have a long fraction where a short one would do."""
        for choice in self._choices():
            value = self.history[-1].candidate.world.chosen.get((choice.gene[0], 0))
            if choice.gene[-1] == "value" and choice.pool.scales and value is not None:
                shorter = [x if value > 0 else -x for x in _PLAIN if bits(x) < bits(value)]
                length = _length(self.history[-1])
                for x in (
                    sorted(shorter, key=lambda x: (not 1 / 3 < x / value < 3, bits(x)))[: tuning.SIMPLER_VALUES]
                    if value
                    else ()
                ):
                    if self._try([choice.to(x)], lambda trial, length=length: _length(trial) < length):  # type: ignore[misc]
                        break


def _length(trial: Trial) -> int:
    return sum(bits(value) for value in trial.candidate.world.chosen.values() if type(value) is mpq)
