"""Chooses the bounds to illustrate, and says what their pictures show."""

from plsgd_sym.constants.model import Bound, Constants, Recursion
from plsgd_sym.models.simulate import simulator
from plsgd_sym.reading.claims import Claim
from plsgd_sym.report.catalogue import Catalogue
from plsgd_sym.report.gallery import Gallery
from plsgd_sym.report.inline import joined
from plsgd_sym.report.sweep import Sweep
from plsgd_sym.report.view import Illustration
from plsgd_sym.result import Result
from plsgd_sym.syntax.hypotheses import Assumption, Context
from plsgd_sym.syntax.tree import ZERO, Rel, Text, Var
from plsgd_sym.syntax.walk import free

MOST_ILLUSTRATED, MOST_FACTORS = 2, 2


def illustrations(constants: Constants, catalogue: Catalogue, gallery: Gallery) -> tuple[Illustration, ...]:
    found: list[Illustration] = []
    done: set[tuple[str, ...]] = set()
    subjects: list[Bound | Recursion] = [*constants.bounds, *reversed(constants.recursions)]
    for subject in subjects:
        if len(found) == MOST_ILLUSTRATED or subject.theorems in done or (found and isinstance(subject, Recursion)):
            continue
        done.add(subject.theorems)
        sweep = _sweep(subject, constants, _context(subject.claim.claim, catalogue.result))
        if sweep and sweep.charts:
            step = catalogue.steps[subject.claim.claim]
            text = ("Step ", step, ": " if subject.as_written else ", as corrected: ", subject.statement, ".")
            pictures = tuple(map(gallery.hang, sweep.charts, _captions(sweep)))
            found.append(Illustration(f"sweep-{len(found) + 1}", text, pictures, sweep if sweep.step else None))
    return tuple(found)


def _context(claim: Claim, result: Result) -> Context:
    """With the hypotheses that fixes add for the claim."""
    fixes = [f.fix for f in result.findings if f.fix and claim in (f.claim, *f.consequences)]
    added = [hypothesis for fix in fixes if fix.proof for hypothesis in fix.proof.theorem.hypotheses]
    added += [fix.hypothesis for fix in fixes if fix.hypothesis]
    return tuple(dict.fromkeys((*claim.context, *added)))


def _sweep(subject: Bound | Recursion, constants: Constants, context: Context) -> Sweep | None:
    statement = subject.statement
    if not isinstance(statement, Rel):
        return None
    if statement.op in (">", ">="):
        statement = Rel("<=", statement.right, statement.left)
    if (instance := simulator(statement, context)) is None:
        return None
    step = constants.step_size.tree if constants.step_size else None
    conditions = tuple(
        stated.statement
        for stated in context
        if isinstance(stated, Assumption)
        and isinstance(stated.statement, Rel)
        and step in free(stated)
        and all(isinstance(name, Var) and not name.index for name in free(stated))
    )
    if step is None or instance.parameters.get(step, 0) <= 0 or any(c.op == "=" for c in conditions):
        step = None
    rate = subject.rate if isinstance(subject, Bound) else subject.factor
    related = [r.factor for r in constants.recursions if r.theorems == subject.theorems]
    factors = dict.fromkeys(term.tree for term in (rate, *related) if term and step in free(term.tree))
    floor = subject.floor.tree if subject.floor and subject.floor.tree != ZERO else None
    return Sweep(instance, statement, floor, tuple(factors)[:MOST_FACTORS], step, conditions)


def _captions(sweep: Sweep) -> tuple[Text, Text]:
    floor: Text = (" The noise floor is ", sweep.floor, ".") if sweep.floor else ()
    runs = ("Illustration: the bound against simulated runs, for ", *joined(sweep.simulator.givens), ".", *floor)
    shaded: Text = (" Shaded: ", *joined(sweep.conditions), ".") if sweep.conditions else ()
    return runs, ("The factor ", *joined(sweep.factors, " and the factor "), " on the same instance.", *shaded)
