"""Chooses the bounds to illustrate, and says what their pictures show."""

from plsgd_sym.rates.model import Bound, Constants, Recursion, Term
from plsgd_sym.rates.setting import setting_of
from plsgd_sym.rates.steps import steps_of
from plsgd_sym.refuter.explain.simulate import Simulator, simulator
from plsgd_sym.render.members import several_members
from plsgd_sym.render.reports.catalogue import Catalogue
from plsgd_sym.render.reports.gallery import Gallery
from plsgd_sym.render.reports.inline import joined
from plsgd_sym.render.reports.sweep import Sweep
from plsgd_sym.render.reports.view import Illustration
from plsgd_sym.terms.hypotheses import Assumption, Context, Definition, Hypothesis
from plsgd_sym.terms.tree import ZERO, Expr, Rel, Text, Var
from plsgd_sym.terms.walk import Symbol, free, is_vector, subtrees, symbol, symbols

MOST_ILLUSTRATED, MOST_FACTORS = 2, 2


def illustrations(constants: Constants, catalogue: Catalogue, gallery: Gallery) -> tuple[Illustration, ...]:
    contexts = {step.result: step.context for step in steps_of(catalogue.result, mended=True)}
    found: list[Illustration] = []
    for subject in _subjects(constants)[:MOST_ILLUSTRATED]:
        sweep = _sweep(subject, constants, contexts[subject.claim])
        if sweep and sweep.charts:
            step = catalogue.steps[subject.claim.claim]
            text = ("Step ", step, ": " if subject.as_written else ", as fixed: ", subject.statement, ".")
            pictures = tuple(map(gallery.hang, sweep.charts, _captions(sweep)))
            name = f"sweep-{len(found) + 1}"
            found.append(Illustration(name, text, pictures, _instance(sweep), sweep if sweep.step else None))
    return tuple(found)


def _subjects(constants: Constants) -> list[Bound | Recursion]:
    """One for each theorem and rate: its bound, or failing all bounds a recursion. Those about iterates come alone."""
    bounds: list[Bound | Recursion] = [*constants.bounds]
    recursions: list[Bound | Recursion] = [*reversed(constants.recursions)]
    choices = (list(filter(_has_iterates, bounds)), list(filter(_has_iterates, recursions)), bounds, recursions)
    chosen: list[Bound | Recursion] = []
    for subject in next(filter(None, choices), []):
        rate = _rate(subject)
        if not any(other.theorems == subject.theorems or (rate and rate == _rate(other)) for other in chosen):
            chosen.append(subject)
    return chosen


def _rate(subject: Bound | Recursion) -> Term[Expr] | None:
    return subject.rate if isinstance(subject, Bound) else subject.factor


def _has_iterates(subject: Bound | Recursion) -> bool:
    """The statement names a vector, itself or through a definition."""
    names = symbols(subject.statement)
    definitions = (x for x in subject.claim.claim.context if isinstance(x, Definition) and symbol(x.named) in names)
    return any(is_vector(part) for node in (subject.statement, *definitions) for part in subtrees(node))


def _factors(subject: Bound | Recursion, constants: Constants, context: Context) -> list[Expr]:
    """Its own rate, and the factors of the recursions that its theorem proves under the same hypotheses."""
    if (rate := _rate(subject)) is None:
        return []
    letters = frozenset[Symbol]().union(*map(symbols, context))
    own = (x for x in constants.recursions if x.theorems == subject.theorems and symbols(x.factor.tree) <= letters)
    related = (x.factor for x in own if all(stated in context for stated in filter(_shapes_the_runs, x.context)))
    return list(dict.fromkeys(term.tree for term in (rate, *related)))


def _shapes_the_runs(stated: Hypothesis) -> bool:
    """A proof may name a quantity that its theorem does not."""
    return is_vector(stated.target) if isinstance(stated, Definition) else not stated.implicit and bool(stated.says)


def _preferences(context: Context, floor: Expr | None) -> list[Context]:
    """What an instance should meet besides, for the noise floor and the averaging to show; and at last nothing."""
    noisy: Context = (Assumption((), Rel(">", floor, ZERO)),) if floor else ()
    return list(dict.fromkeys([(*noisy, *several_members(context)), noisy, ()]))


def _sweep(subject: Bound | Recursion, constants: Constants, context: Context) -> Sweep | None:
    statement = subject.statement
    if not isinstance(statement, Rel):
        return None
    bound = Rel("<=", statement.right, statement.left) if statement.op in (">", ">=") else statement
    floor = subject.floor.tree if subject.floor and subject.floor.tree != ZERO else None
    setting = setting_of(context)
    step = setting.step_size
    stated = (x.statement for x in context if isinstance(x, Assumption) and not x.implicit)
    conditions = tuple(
        relation
        for relation in stated
        if isinstance(relation, Rel) and step in free(setting.unfolded(relation))
        if all(isinstance(name, Var) and not name.index for name in free(relation))
    )
    factors = [x for x in _factors(subject, constants, context) if step in free(setting.unfolded(x))][:MOST_FACTORS]

    def sweep_of(instance: Simulator) -> Sweep:
        if step is None or instance.parameters.get(step, 0) <= 0 or any(c.op == "=" for c in conditions):
            return Sweep(instance, bound, floor, (), None, conditions)
        return Sweep(instance, bound, floor, tuple(factors), step, conditions)

    wishes = _preferences(context, floor)
    found = (simulator(bound, (*context, *wish), flaws=lambda x: sweep_of(x).flaws) for wish in wishes)
    instance = next(filter(None, found), None)
    return sweep_of(instance) if instance else None


def _captions(sweep: Sweep) -> tuple[Text, Text]:
    floor: Text = (" The noise floor is ", sweep.floor, "." if sweep.has_floor else ", here 0.") if sweep.floor else ()
    shaded: Text = (" Shaded: ", *joined(sweep.conditions), ".") if sweep.conditions else ()
    factors = ("The factor " if len(sweep.factors) == 1 else "The factors ", *joined(sweep.factors))
    return ("Illustration: the bound against simulated runs.", *floor), (*factors, " against the step size.", *shaded)


def _instance(sweep: Sweep) -> Text:
    """Without the step size, which a page prints beside it and a slider sets."""
    return ("The instance: ", *joined(given for given in sweep.simulator.givens if not _sets(given, sweep.step)), ".")


def _sets(given: Text, step: Var | None) -> bool:
    return isinstance(given[0], Rel) and given[0].left == step
