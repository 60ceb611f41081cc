"""An output that is drawn uniformly from the iterates, after the run: its mean is the average over the steps."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from plsgd_sym.argument.prose.occurrences import Occurrence
from plsgd_sym.argument.prose.reading import SentenceReading
from plsgd_sym.argument.prose.survey import Census
from plsgd_sym.notation import binders
from plsgd_sym.notation.parser import Parser
from plsgd_sym.notation.scripts import resolve
from plsgd_sym.notation.tokens import Kind, Scripted, Unreadable, split
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import count_between, found
from plsgd_sym.terms.span import Span
from plsgd_sym.terms.tree import Expr, Fn, Prop, Sort, Var
from plsgd_sym.terms.walk import Symbol, free, fresh, replaced, symbol, symbols, without_spans

_ANY = "[ⓈⓋⓍ]"
_UNIFORM = re.compile(
    rf"(?P<subject>{_ANY})[^ⒻⓈⓋⓍ]{{0,50}}(?:uniform|равномерн)[^ⒻⓈⓋⓍ]{{0,50}}(?P<values>{_ANY})|(?P<law>{_ANY})"
)


@dataclass(frozen=True)
class _Output:
    # A point, or the number of a step.
    chosen: Symbol
    # The sequence that a point is taken from.
    among: Var | None
    first: Expr
    last: Expr
    span: Span


class Outputs:
    def __init__(self, readings: Sequence[SentenceReading], survey: Census) -> None:
        self._survey = survey
        matches = ((x, match) for x in readings if x.spots for match in _UNIFORM.finditer(x.marked))
        self._outputs = {x.chosen: x for reading, match in matches if (x := self._output(reading, match))}

    def means(self, statement: Prop) -> Iterator[h.Hypothesis]:
        """For each plain expectation of a term at an output."""
        means = (x for x in found(t.Expect, statement) if not x.given) if self._outputs else ()
        for mean in (without_spans(x) for x in means if free(x) <= free(statement)):
            for chosen in (x for x in sorted(free(mean), key=repr) if isinstance(x, Var)):
                if (output := self._outputs.get(symbol(chosen))) and _is_sole(chosen, output, mean):
                    step = fresh(Var("t", Sort.NATURAL), symbols(statement) | symbols(output.first + output.last))
                    term = replaced(output.among, output.among.index[0], step) if output.among else step
                    total = t.Big("sum", step, output.first, output.last, replaced(mean, chosen, term))
                    said = t.Rel("=", mean, t.Div(total, count_between(output.first, output.last)))
                    yield h.Assumption((), said, guessed=True, span=output.span)

    def _output(self, reading: SentenceReading, match: re.Match[str]) -> _Output | None:
        subject = reading.at(match.start("law" if match["law"] else "subject"))
        values = subject if match["law"] else reading.at(match.start("values"))
        chains = values.place.cut.chains
        if len(subject.head) != 1 or subject.head[0].kind is not Kind.NAME or not chains or not chains[-1].sides:
            return None
        atoms = chains[-1].sides[-1].atoms
        if match["law"] and not ([x.value for x in chains[-1].signs] == ["sim"] and binders.is_uniform(atoms)):
            return None
        if match["law"]:
            atoms = atoms[1].body if atoms[1].value == "(" else atoms[1:]
        chosen = resolve(subject.head[0], subject.scope.vocabulary, {}).symbol
        try:
            listed = _listed(values, atoms)
        except Unreadable:
            return None
        known = self._survey.terms.get(chosen)
        if not listed or not isinstance(known, Var) or chosen in self._survey.defined:
            return None
        among = listed[0] and self._survey.terms.get(listed[0])
        is_point = isinstance(among, Var) and among.sort is known.sort is Sort.VECTOR and symbol(among) != chosen
        if not is_point and (listed[0] or known.sort is not Sort.NATURAL or known.index):
            return None
        first, last = (self._survey.resorted(without_spans(x)) for x in listed[1:])
        span = reading.passage.sentence.span(*match.span())
        return _Output(chosen, among if isinstance(among, Var) else None, first, last, span)


def _listed(values: Occurrence, atoms: list[Scripted]) -> tuple[Symbol | None, Expr, Expr] | None:
    """The sequence and the ends of `{x_0, …, x_n}` or `{x_t}_{t=0}^n`, or the ends of a range of steps."""
    vocabulary = values.scope.vocabulary
    parser = Parser(values.place.cut.places, vocabulary)
    group = atoms[0] if len(atoms) == 1 and atoms[0].kind is Kind.GROUP else None
    items = split(group.body if group else atoms, Kind.COMMA)
    ends = [x[0] for x in (items[0], items[-1]) if len(x) == 1 and x[0].kind is Kind.NAME and x[0].has_scripts]
    if len(ends) < 2:
        low, high = binders.values(parser, atoms) or (None, None)
        return (None, low, high) if low and high else None
    if group and group.sub:
        found = binders.limits(parser, group)
        return (resolve(ends[0], vocabulary, {}).symbol, found.low, found.high) if found else None
    first, last = (parser.index(x.sub or x.sup or [], x) for x in ends)
    is_run = len(items) > 2 and ends[0].value == ends[1].value
    return (resolve(ends[1], vocabulary, {}).symbol, first, last) if first and last and is_run else None


def _is_sole(chosen: Var, output: _Output, mean: t.Expect) -> bool:
    """A number that picks a member of a family of functions is a sample, and the iterates may depend on it."""
    return bool(output.among) or not any(chosen in free(x) for fn in found(Fn, mean) for x in fn.index)
