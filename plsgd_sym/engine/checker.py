"""Asks the judges, and remembers their answers by content. One checker can serve every version of a document."""

from __future__ import annotations

import io
import pickle
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cached_property, partial
from itertools import islice
from threading import Event
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from plsgd_sym.cancellation import Cancelled
from plsgd_sym.engine import judging, tuning
from plsgd_sym.kernel import Theorem
from plsgd_sym.prover.outcome import Effort, Proved, Stuck
from plsgd_sym.terms.hypotheses import Context, Hypothesis
from plsgd_sym.terms.span import SourceFile
from plsgd_sym.terms.tree import Expr, Node, Prop

if TYPE_CHECKING:
    from plsgd_sym.refuter.refute import Refuter

T_co = TypeVar("T_co", covariant=True)
T = TypeVar("T")


class Task(Hashable, Protocol[T_co]):
    """Its result depends on its fields alone, and equal tasks have equal results."""

    def __call__(self) -> T_co: ...


@dataclass
class _Answer:
    value: Any
    last_used: int


class Checker:
    def __init__(self, jobs: int = 1) -> None:
        self.jobs = jobs
        # Once it is set, from any thread, the check that is running raises `Cancelled`.
        self.cancelled = Event()
        self._answers: dict[Hashable, _Answer] = {}
        self._version = 0
        self._proofs: dict[Hashable, Proved] = {}
        self._earlier_proofs: dict[Hashable, Proved] = {}

    @cached_property
    def refuter(self) -> Refuter:
        from plsgd_sym.refuter.refute import Refuter

        return Refuter()

    def _once(self, key: Hashable, work: Callable[[], T]) -> T:
        if self.cancelled.is_set():
            raise Cancelled
        if (answer := self._answers.get(key)) is None:
            answer = self._answers[key] = _Answer(work(), self._version)
        answer.last_used = self._version
        found: T = answer.value
        return found

    def finish_version(self) -> None:
        """Bounds the memory of a long session. To be called after a whole check, which has used all that is current."""
        self._version += 1
        self._earlier_proofs, self._proofs = self._proofs, {}
        oldest = self._version - tuning.VERSIONS_REMEMBERED
        for key in [key for key, answer in self._answers.items() if answer.last_used < oldest]:
            del self._answers[key]
        if self._version % tuning.VERSIONS_PER_REFUTER == 0:
            self.__dict__.pop("refuter", None)

    def result(self, task: Task[T]) -> T:
        return self._once(_key(task), task)

    def prepare(
        self, tasks: Sequence[Task[Any]], files: Sequence[SourceFile], progress: Callable[[int, int], None]
    ) -> None:
        """Works on all cores, ahead of being asked. A task that fails is left to fail again where it is asked."""
        new = [task for task in dict.fromkeys(tasks) if _key(task) not in self._answers]
        if self.jobs < 2 or len(new) < tuning.TASKS_WORTH_WORKERS:
            return
        self._gather(partial(_answered, files), new, files, progress)

    def rehearse(
        self,
        work: Callable[[T], object],
        items: Sequence[T],
        files: Sequence[SourceFile],
        progress: Callable[[int, int], None],
    ) -> None:
        """Does work that asks one question after another in copies of this process, and keeps only the answers.

        When it is then done in earnest, in order, it comes to the same whatever the number of cores.
        """
        if self.jobs < 2 or len(items) < tuning.SLOW_TASKS_WORTH_WORKERS:
            return
        from plsgd_sym.engine.workers import CAN_FORK

        def answers(item: T) -> list[tuple[Hashable, Any]]:
            known = len(self._answers)
            work(item)
            return [(key, answer.value) for key, answer in islice(self._answers.items(), known, None)]

        if CAN_FORK:
            self._gather(lambda item: _packed(files, partial(answers, item)), items, files, progress)

    def _gather(
        self,
        work: Callable[[T], bytes],
        items: Sequence[T],
        files: Sequence[SourceFile],
        progress: Callable[[int, int], None],
    ) -> None:
        from plsgd_sym.engine.workers import in_order

        with closing(in_order(work, items, self.jobs)) as results:
            for done, packed in enumerate(results, 1):
                for key, value in _unpacked(files, packed) if packed else ():
                    self._answers.setdefault(key, _Answer(value, self._version))
                progress(done, len(items))

    def prove(
        self,
        statement: Prop,
        context: Context,
        lemmas: Sequence[Theorem],
        hints: tuple[Expr, ...],
        effort: Effort,
        named: frozenset[str],
    ) -> Proved | Stuck:
        """A lemma counts by what it says, and a proof from an earlier version stands while those that it cites do."""
        goal, said = _key((statement, context, hints, effort, named)), tuple(map(_said, lemmas))
        offered = dict(zip(reversed(said), reversed(lemmas), strict=True))

        def work() -> Proved | Stuck:
            earlier = self._earlier_proofs.get(goal)
            if earlier and all(_said(lemma) in offered for lemma in earlier.lemmas):
                return earlier
            return judging.prove(statement, context, lemmas, hints, effort, named)

        if isinstance(outcome := self._once((goal, said), work), Stuck):
            return outcome
        self._proofs[goal] = outcome
        if all(lemma in lemmas for lemma in outcome.lemmas):
            return outcome
        return replace(outcome, cited={x: offered[_said(lemma)] for x, lemma in outcome.cited.items()})

    def discharged(self, local: Theorem, context: Context, cited: Mapping[Hypothesis, Theorem]) -> Theorem | None:
        key = _key((local, context, tuple(cited.items())))
        return self._once(key, partial(judging.discharged, local, context, cited))


def _said(lemma: Theorem) -> Hashable:
    return _key((lemma.statement, lemma.hypotheses))


def _key(question: Hashable) -> Hashable:
    """Hypotheses are equal whether or not they are guessed, but a proof says which of its own are."""
    return question, tuple(_origins(question))


def _origins(part: object) -> Iterator[tuple[bool, bool]]:
    if isinstance(part, Hypothesis):
        yield part.guessed, part.implicit
    elif isinstance(part, tuple):
        for item in part:
            yield from _origins(item)
    elif is_dataclass(part) and not isinstance(part, Node | Theorem):
        yield from _origins(tuple(getattr(part, field.name) for field in fields(part)))


def _answered(files: Sequence[SourceFile], task: Task[object]) -> bytes:
    return _packed(files, lambda: [(_key(task), task())])


def _packed(files: Sequence[SourceFile], task: Callable[[], object]) -> bytes:
    """Each span in a result would otherwise bring the text of its file along."""
    numbers, stream = {id(file): number for number, file in enumerate(files)}, io.BytesIO()

    class Packer(pickle.Pickler):
        def persistent_id(self, part: object) -> int | None:
            return numbers.get(id(part))

    try:
        Packer(stream).dump(task())
    except Exception:
        return b""
    return stream.getvalue()


def _unpacked(files: Sequence[SourceFile], packed: bytes) -> Any:
    class Unpacker(pickle.Unpickler):
        def persistent_load(self, number: int) -> SourceFile:
            return files[number]

    return Unpacker(io.BytesIO(packed)).load()
