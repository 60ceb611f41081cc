"""Carries out `find` directives: gives each unknown its best value, and its claim the proof at that value."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from plsgd_sym.best.model import Best, BestQuestion, NotFound, Sought
from plsgd_sym.engine.board import Board
from plsgd_sym.engine.printed import as_printed
from plsgd_sym.engine.screening import screen, screen_hypotheses
from plsgd_sym.engine.step import Step
from plsgd_sym.prover.evident.scope import Scope
from plsgd_sym.result import Finding
from plsgd_sym.source.document import Directive
from plsgd_sym.terms.hypotheses import Declaration, Hypothesis
from plsgd_sym.terms.tree import Text, Var
from plsgd_sym.terms.walk import free, symbol, symbols


@dataclass(frozen=True)
class _Finding:
    """A task for the checker, which keeps its answer."""

    question: BestQuestion

    def __call__(self) -> Best | Text:
        from plsgd_sym.best.search import find

        try:
            return find(self.question)
        except NotFound as failure:
            return failure.why


@dataclass(eq=False)
class _Unknown:
    letter: Var
    is_least: bool
    directive: Directive
    step: Step
    # The later claims that name it, and go on at the same value.
    heirs: list[Step]
    is_settled: bool = False
    sought: Sought | None = None


class Unknowns:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._all = list(self._located())

    def _located(self) -> Iterator[_Unknown]:
        board, sought = self._board, self._board.reading.sought
        places = {id(item): place for place, item in enumerate(board.reading.document.items) if sought}
        for number, (directive, [declaration, *others], is_least) in enumerate(sought):
            letter = declaration.symbol if isinstance(declaration, Declaration) else None
            if others or not isinstance(letter, Var) or letter.index:
                self._refuse(directive, "one letter without an index belongs here, as in `find the least $c$`")
                continue
            again = (places[id(x)] for x, declared, _ in sought[number + 1 :] if declaration in declared)
            reach = range(places[id(directive)], next(again, len(places)))
            steps = (x for x in board.steps if places.get(id(x.claim.formula), -1) in reach)
            if not (about := [x for x in steps if _depends(x, declaration, letter)]):
                self._refuse(directive, "no claim after this directive depends on ", letter)
            elif about[0].claim.role == "claim":
                yield _Unknown(letter, is_least, directive, about[0], _heirs(about[0], about[1:], letter))

    def _refuse(self, directive: Directive, *why: str | Var) -> None:
        self._board.findings.append(Finding("bad-directive", "error", why, directive.span))

    def found(self, steps: Collection[Step]) -> tuple[Sought, ...]:
        return tuple(x.sought for x in self._all if x.sought and x.step in steps)

    def settle(self, chosen: Collection[Step]) -> None:
        """Before these claims are judged, which none may be while its unknown is free."""
        for each in (x for x in self._all if any(step in chosen for step in (x.step, *x.heirs))):
            if not each.is_settled:
                each.is_settled = True
                if each.step not in chosen:
                    each.step.set_aside = False
                    screen(self._board, [each.step])
                with self._board.guarding(each.step):
                    each.sought = self._solved(each)
            each.step.set_aside = True
            if not (each.sought and each.sought.best):
                why = (": ", *each.sought.why) if each.sought else ()
                text = (f"no {'least' if each.is_least else 'greatest'} ", each.letter, " was found", *why)
                for step in (each.step, *each.heirs):
                    step.leave_open(step.excuse or text)

    def _solved(self, unknown: _Unknown) -> Sought | None:
        step = unknown.step
        if step.is_checked:
            context = tuple(dict.fromkeys([*as_printed(step.claim), *step.claim.supposed]))
            step.claim = replace(step.claim, context=context)
            screen_hypotheses(self._board, [step], is_reported=False)
        if not step.is_checked:
            return None
        question = BestQuestion(unknown.letter, unknown.is_least, step.statement, step.context, step.claim.hints)
        if not isinstance(best := self._board.checker.result(_Finding(question)), Best):
            return Sought(step.claim, question, None, best)
        definition = replace(question.definition(best.formula), span=unknown.directive.span)
        for each in (step, *unknown.heirs):
            each.claim = replace(each.claim, context=(*each.context, definition))
        step.proof = best.proof
        return Sought(step.claim, question, best)


def _depends(step: Step, declaration: Hypothesis, letter: Var) -> bool:
    """Itself or through definitions. A display that could not be read may, too."""
    if step.claim.role != "claim":
        return step.claim.role == "unread" and step.claim.formula.display
    return declaration in step.context and symbol(letter) in Scope(step.context).reach(symbols(step.statement))


def _heirs(step: Step, later: list[Step], letter: Var) -> list[Step]:
    """They have all the hypotheses that gave the value. A letter that those speak of, such as a step size, has none."""
    stated = {x for x in step.context if not x.implicit}
    if any(letter in free(x) for x in stated if not isinstance(x, Declaration)):
        return []
    return [x for x in later if x.claim.role == "claim" and letter in free(x.statement) and stated <= set(x.context)]
