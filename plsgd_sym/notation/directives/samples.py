"""Samples of any distribution, and random maps. What is said of the mean over ξ holds for each ξ_k, given the past."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product

from plsgd_sym.notation.directives import laws
from plsgd_sym.notation.directives.assumptions import Stating
from plsgd_sym.notation.directives.grammar import DirectiveSentence
from plsgd_sym.notation.directives.parts import Subject, drawn
from plsgd_sym.notation.elisions import draw_of, note_random_map
from plsgd_sym.notation.scripts import resolve
from plsgd_sym.notation.vocabulary import Role, Usage
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.tree import Fn, N, Prop, Rel, Sort, Var
from plsgd_sym.terms.walk import free, fresh, kinds, map_children, replaced, shifted, symbol, symbols, variables


def note_random_maps(sentences: Iterable[DirectiveSentence], usage: Usage) -> None:
    """Before any formula is read, since the parser restores the draw in each use of such a map."""
    for sentence in (x for x in sentences if x.form == "random map"):
        for atom in sentence.subjects():
            note_random_map(usage, atom)
            usage.drawn_apart.update([atom.value] * bool(sentence.word("apart")))


def state_sample(stating: Stating, who: Subject, kind: str) -> None:
    """Without a `kind`, it has the sort that the document shows."""
    vocabulary = stating.scope.vocabulary
    named = resolve(who[1], vocabulary, {}).symbol
    is_vector = kind == "vector" if kind else vocabulary.leans(named) is Sort.VECTOR
    role = Role.VECTOR if is_vector else Role.NATURAL if not kind and named in vocabulary.usage.naturals else Role.REAL
    draw = drawn(stating, who, role)
    if not kind and draw.index and (draw.name, 0) not in vocabulary.roles:
        # The bare letter stands for any sample.
        vocabulary.roles[draw.name, 0] = role
        vocabulary.draws.add((draw.name, 0))
    laws.state_drawn(stating, draw)
    instantiate(stating)


def state_random_map(stating: Stating, who: Subject) -> None:
    name, usage = who[1].value, stating.scope.vocabulary.usage
    step = Var(min(usage.steps, default="k"), Sort.NATURAL)
    worker = fresh(Var("i", Sort.NATURAL), symbols(step))
    is_apart = usage.speaks_of_independence or name in usage.drawn_apart
    # A member of a family always shows its worker.
    for index in [(step,), (step, worker)][is_apart and bool(usage.random_maps[name]) : 1 + is_apart]:
        draw = Var(draw_of(name), Sort.VECTOR, index)
        stating.scope.declare(symbol(draw), Role.VECTOR)
        laws.state_drawn(stating, draw)
    instantiate(stating)


def instantiate(stating: Stating) -> None:
    """States each mean in force at each sample in force."""
    scope = stating.scope
    draws = [x.says for x in (entry.draft for entry in scope.entries) if isinstance(x.says, t.Drawn | None)]
    samples = [x.draw for x in draws if x and not x.chances and x.draw.index]
    is_alone = len({symbol(x.draw) for x in draws if x and x.draw.index}) == 1
    for entry in list(scope.entries) if samples else ():
        stated = entry.draft
        pairs = [(x, y) for x in generic_samples(stated) for y in samples if x.name == y.name]
        for (generic, sample), given_the_past in product(pairs, dict.fromkeys([True, is_alone])):
            stating.stated += map(scope.add, at_sample(stated, generic, sample, given_the_past))
        if pairs and isinstance(stated, h.Definition):
            # Unfolding it would bring back the sample that no step draws.
            scope.drop({entry}.__contains__)
        elif loose := next((x for x, _ in pairs if x not in stated.forall), None):
            # It is one more sample, or else the function would have to be random.
            scope.add(h.Assumption((), t.Drawn(loose, t.ZERO), span=stated.span))


def generic_samples(stated: Hypothesis) -> list[Var]:
    """The letters with no index that pick a function under one of its expectations."""
    if not stated.says or t.Expect not in kinds(stated):
        return []
    indices = (x for mean in found(t.Expect, stated) for fn in found(Fn, mean.body) for x in fn.index)
    letters = (x for x in dict.fromkeys(indices) if isinstance(x, Var) and not x.index)
    return [x for x in letters if x.sort is not Sort.NATURAL or x not in stated.forall or _is_averaged_over(x, stated)]


def at_sample(stated: Hypothesis, generic: Var, sample: Var, is_alone: bool) -> Iterator[Hypothesis]:
    """Where a step has several samples, each is averaged over by itself."""
    letters = [x for x in sample.index if x in index_letters(sample) and isinstance(x, Var)]
    given = t.Past(letters[0]) if is_alone else t.AllBut(generic)
    leads = (shifted(x.index[0]) for x in found(Var, stated) if x.index)
    if any(form and form[0] in letters and form[1] > 0 for form in leads):
        # A later term may depend on the sample.
        return
    if any(generic not in free(mean.body) for mean in found(t.Expect, stated) if not mean.given):
        # Such a mean averages over more than the sample.
        return
    for said in _with_gradient(stated):
        instance = replaced(_over(said, generic, given), generic, sample)
        own = [x for x in stated.forall if x != generic]
        forall = tuple(x for x in dict.fromkeys([*own, *letters]) if x in variables(instance))
        yield h.Assumption(forall, instance, guessed=stated.guessed, span=stated.span)


def _is_averaged_over(letter: Var, stated: Hypothesis) -> bool:
    return any(mean.given == (t.AllBut(letter),) for mean in found(t.Expect, stated))


def _with_gradient(stated: Hypothesis) -> Iterator[Prop]:
    """The gradient of a mean is the mean of the gradients."""
    assert stated.says
    yield stated.says
    match stated.says:
        case Rel("=", t.Apply(whole, x), t.Expect(t.Apply(member, y), given)) if x == y and x.sort is Sort.VECTOR:
            yield Rel("=", t.Expect(t.Grad(member, x), given), t.Grad(whole, x))


def _over(node: N, generic: Var, given: t.Past | t.AllBut) -> N:
    node = map_children(node, lambda child: _over(child, generic, given))
    is_over_it = isinstance(node, t.Expect) and node.given in ((), (t.AllBut(generic),))
    return replace(node, given=(given,)) if is_over_it and isinstance(node, t.Expect) else node
