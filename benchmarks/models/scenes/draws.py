"""Uniform draws. Each source returns a term of the iterate's sort that is known once step k is over."""

from fractions import Fraction
from math import inf

from benchmarks.models.chance import Coin, pathwise, sure, toss
from benchmarks.models.quadratics import function, quadratic
from benchmarks.models.story import Story, Uniform
from benchmarks.models.terms import NATURAL, REAL, VECTOR, Symbol, Term, as_term, letter, mean_at, relation, total

MEMBER = letter("l")


def _declare(story: Story, draw: Term, low: Term | int, high: Term | int) -> None:
    low, high = as_term(low), as_term(high)
    first, last = story.printer.term(low), story.printer.term(high)
    span = f"[{last}]" if first == "1" and story.maybe() else rf"\{{{first},\dots,{last}\}}"
    story.say("let {} be uniform on {}", draw, span)
    story.know(relation(draw, ">=", low))
    story.know(relation(draw, "<=", high))
    story.uniforms.append(Uniform(draw, low, high))
    story.terms.append(draw)


def _independent(story: Story, template: str, low: int, sides: int, step: float | None = None) -> Symbol:
    """Its first index is its step, unless one is given."""

    def coin(*index: int) -> Coin:
        return Coin(index[0] if step is None else step, f"{template}{index}", sides)

    story.model.coins[template] = coin
    sort = NATURAL if low >= 0 else REAL
    return story.symbol(template, sort, lambda *index: pathwise(lambda side: low + side, toss(coin(*index))))


def _count(story: Story, value: int) -> Term:
    return story.positive("m N M", value, NATURAL) if story.maybe(0.7) else as_term(value)


def _sample(story: Story, iterate: Term, draw: Term, count: Term, size: int = 2) -> Term:
    """What a draw from 1 to `count` picks: a gradient, an entry of a table, or a multiple."""
    if iterate.sort is VECTOR and story.maybe(0.6):
        name, members = story.name("f h q"), [quadratic(story) for _ in range(3)]
        family = function(story, name + "_{#0}", lambda i: members[i % 3])
        average = Fraction(1, size) * sum((members[i % 3] for i in range(2, size + 1)), members[1])
        f, (y, _) = function(story, name, lambda: average), story.points()
        story.let(relation(f.at(y), "=", (1 / count) * total(MEMBER, 1, count, family.at(MEMBER, y))))
        story.terms += [family.at(draw, iterate), f.gradient(iterate)]
        return family.gradient(draw, iterate)
    if story.maybe():
        return draw * iterate
    entries = [story.arbitrary(iterate.sort) for _ in range(3)]
    table = story.fixed(story.name("a b d") + "_{#0}", iterate.sort, lambda i: entries[i % 3])
    if iterate.sort is REAL:
        return table(draw)
    # An undefined sequence of points is taken to be an iterate, so the table is given by a rule.
    offset = story.constant(r"\bar{a} \bar{b} \bar{d}", entries[0], VECTOR)
    story.say("let {} be a vector", offset)
    story.model.define(table.template, story.formula(MEMBER**2 * offset, MEMBER))
    story.let(relation(table(MEMBER), "=", MEMBER**2 * offset))
    return table(draw)


def index_per_step(story: Story, iterate: Term) -> Term:
    size = story.pick(2, 2, 3)
    count, k = _count(story, size), story.step
    draw = _independent(story, story.name("i j") + "_{#0}", 1, size)(k)
    _declare(story, draw, 1, count)
    sample = _sample(story, iterate, draw, count, size)
    story.know(relation(mean_at(k, sample), "=", (1 / count) * total(MEMBER, 1, count, sample.replacing(draw, MEMBER))))
    return sample


def signed_draw(story: Story, iterate: Term) -> Term:
    low, high = story.pick((-1, 1), (0, 1), (-1, 0), (2, 3))
    draw = _independent(story, story.name("s r") + "_{#0}", low, high - low + 1)(story.step)
    if low == -high and story.maybe():
        reach = _count(story, high)
        _declare(story, draw, -reach, reach)
    else:
        _declare(story, draw, low, high)
    return draw * iterate


def batch(story: Story, iterate: Term) -> Term:
    k, count, place = story.step, _count(story, 2), letter("p")
    layout = story.pick("_{#0,#1}", "_{#1,#0}", "_{#0}^{(#1)}", "_{#1}^{(#0)}")
    draw = _independent(story, story.name("i j") + layout, 1, 2)
    _declare(story, draw(k, place), 1, count)
    size = story.positive("B", 2, NATURAL)
    sample = _sample(story, iterate, draw(k, place), count)
    story.terms += [sample, draw(k, 1), draw(k, 2)]
    return (1 / size) * total(place, 1, size, sample)


def single_draw(story: Story, step: float = inf) -> Term:
    """After the run, as the index of the output is, unless a step is given."""
    low = story.pick(0, 1)
    draw = _independent(story, story.name(r"\tau \nu R"), low, 2, step)()
    _declare(story, draw, low, _count(story, low + 1))
    return draw


def draw_at_the_start(story: Story, iterate: Term) -> Term:
    return single_draw(story, 0) * iterate


def random_range(story: Story, iterate: Term) -> Term:
    k, name = story.step, story.name("i j") + "_{#0}"
    if story.maybe(0.3):
        limit = single_draw(story, 0) + 1
    else:
        other = _independent(story, story.name("s r") + "_{#0}", 1, 2)
        _declare(story, other(k), 1, 2)
        limit = other(k)
        if story.maybe():
            earlier = story.formula(other(k - 1), k)
            limit = story.symbol(story.name("n") + "_{#0}", NATURAL, lambda n: earlier(n) if n else sure(2))(k)
            story.let(relation(limit.replacing(k, as_term(0)), "=", 2))
            story.pick(story.let, story.assume)(relation(limit.replacing(k, k + 1), "=", other(k)))
    sides = 2 if story.model.largest(limit) == 2 else 6
    limit_at = story.formula(limit, k)
    draw = story.symbol(
        name, NATURAL, lambda n: pathwise(lambda a, b: 1 + a % b, toss(Coin(n, name, sides)), limit_at(n))
    )
    _declare(story, draw(k), 1, limit)
    return draw(k) * iterate


def draws_without_replacement(story: Story, iterate: Term) -> Term:
    k, name = story.step, story.name("s r") + "_{#0}"
    first = story.symbol(name, NATURAL, lambda n: pathwise(lambda side: 1 + side, toss(Coin(n, name, 2))))(k)
    second = story.symbol(story.name("i j") + "_{#0}", NATURAL, story.formula(3 - first, k))(k)
    for draw in (first, second):
        _declare(story, draw, 1, 2)
    story.assume(story.pick(relation(first, "!=", second), relation(first + second, "=", 3)))
    return (first - 2 * second) * iterate
