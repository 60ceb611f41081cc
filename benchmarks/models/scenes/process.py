"""A stochastic method: sources of chance, a recurrence, and quantities derived from it.

Iterates are known from their own step, first terms and named constants are not random, and whatever is random is
declared so, averaged in a hypothesis, or tied to something that is.
"""

from benchmarks.models.chance import sure
from benchmarks.models.scenes import draws, noise
from benchmarks.models.story import Story
from benchmarks.models.telling import tell
from benchmarks.models.terms import (
    NATURAL,
    REAL,
    VECTOR,
    Symbol,
    Term,
    as_term,
    letter,
    mean,
    mean_at,
    relation,
    square,
    times,
    total,
)

SOURCES = [
    *[draws.index_per_step, noise.additive_noise] * 3,
    *[noise.worker_noise, noise.unbiased_estimate] * 2,
    draws.signed_draw,
    draws.batch,
    draws.draw_at_the_start,
    draws.random_range,
    draws.draws_without_replacement,
]
VECTOR_SOURCES = [noise.random_loss, noise.random_matrix]


def process(story: Story) -> None:
    story.has_chance = True
    k, sort = story.step, story.pick(VECTOR, VECTOR, REAL)
    # Until the sources are known, the iterate stands still. What they say of it is confirmed again afterwards.
    start = story.arbitrary(sort)
    x = story.sequence(r"x w \theta" if sort is VECTOR else "u", sort, lambda _: sure(start))
    sources = SOURCES + VECTOR_SOURCES * (sort is VECTOR)
    first, second = story.rng.sample(sources, 2)
    direction = first(story, x(k))
    if second is not first and story.maybe(0.3):
        direction = direction + second(story, x(k))
    story.terms += [x(k), x(k), direction]
    if story.maybe(0.4):
        direction = _named(story, "v", direction)
    _recur(story, x, start, x(k) - _step_size(story, x) * direction)
    for fact in story.facts:
        story.confirm(fact)
    for derive in story.rng.sample(DERIVED, story.pick(0, 1, 1, 2)):
        derive(story, x, direction)


def _named(story: Story, names: str, body: Term) -> Term:
    sort = VECTOR if body.sort is VECTOR else REAL
    name = story.sequence(names, sort, story.formula(body, story.step))(story.step)
    tell(story, name, body)
    story.terms += [name] * 2
    return name


def _step_size(story: Story, x: Symbol) -> Term:
    k, size = story.step, story.fraction()
    if story.maybe(0.15):
        return _named(story, r"\eta", 1 / (1 + square(x(k))))
    if story.maybe(0.2):
        sizes = story.fixed(story.name(r"\eta") + "_{#0}", REAL, lambda n: size / (n + 1))
        story.assume(relation(sizes(k), ">", 0))
        return sizes(k)
    return story.positive(r"\gamma \alpha", size) if story.maybe(0.7) else as_term(size)


def _recur(story: Story, x: Symbol, start, following: Term) -> None:
    """`following` is the term after `x(k)`."""
    k, first = story.step, story.pick(0, 0, 0, 0, 1)
    rule = story.formula(following, k)
    story.model.define(x.template, lambda n: rule(n - 1) if n > first else sure((n + 1) * start))
    # Values that were worked out from the stand-in are forgotten.
    for cached in story.model.rules.values():
        cached.cache_clear()
    if story.maybe(0.3):
        origin = story.constant(r"\hat{x} \hat{w}", start, VECTOR) if x.sort is VECTOR else as_term(start)
        story.pick(story.let, story.assume)(relation(x(0), "=", origin))
    if story.maybe(0.15):
        tell(story, x(k), following.replacing(k, k - 1), relation(k, ">=", first + 1))
    else:
        tell(story, x(k + 1), following, *[relation(k, ">=", first)] * first)


def _potential(story: Story, x: Symbol, direction: Term) -> None:
    k = story.step
    _named(story, r"V \Phi", story.pick(square(x(k)), square(direction), times(x(k), direction), square(x(k + 1))))


def _other_step(story: Story, x: Symbol, direction: Term) -> None:
    k = story.step
    _named(story, r"\Delta", story.pick(x(k + 1) - x(k), direction.replacing(k, k + 1), x(2 * k), x(k + 2), x(1)))


def _partial_mean(story: Story, x: Symbol, direction: Term) -> None:
    k = story.step
    _named(story, "D", story.pick(direction - mean_at(k, direction), mean_at(k, x(k + 2)), x(k) - mean(x(k))))


def _running_sum(story: Story, x: Symbol, direction: Term) -> None:
    k, earlier = story.step, letter(r"\iota")
    _named(story, "S", total(earlier, 0, k + story.pick(-1, 0, 1), direction.replacing(k, earlier)))


def _momentum(story: Story, x: Symbol, direction: Term) -> None:
    start = story.arbitrary(x.sort)
    average = story.sequence(r"\mu", x.sort, lambda _: sure(start))
    _recur(story, average, start, story.fraction() * average(story.step) + direction)
    story.terms += [average(story.step)] * 2


def _output(story: Story, x: Symbol, direction: Term) -> None:
    """A random quantity with no index."""
    k = story.step
    if story.maybe():
        body = story.pick(x(k), direction).replacing(k, draws.single_draw(story))
    else:
        body = story.pick(x(2), direction.replacing(k, as_term(1)), square(x(1)))
    output = story.symbol(story.name(r"\bar{x} X Z"), body.sort, story.formula(body))()
    tell(story, output, body)
    story.terms += [output, output, body]


def _drawn_index(story: Story, x: Symbol, direction: Term) -> None:
    """An index that is a draw under another name."""
    draws_per_step = [u.draw for u in story.uniforms if u.draw.sort is NATURAL and u.draw.letters() == [story.step]]
    body = draws_per_step[0].replacing(story.step, as_term(1)) if draws_per_step else draws.single_draw(story)
    index = story.symbol(story.name("J"), NATURAL, story.formula(body))()
    story.let(relation(index, "=", body))
    story.terms += [index, x(index), direction.replacing(story.step, index)]


def _random_function(story: Story, x: Symbol, direction: Term) -> None:
    """A function with no index that hides a draw."""
    hidden = direction.replacing(story.step, as_term(story.pick(0, 1)))
    point = story.points()[0] if x.sort is VECTOR else letter(r"\lambda", REAL)
    if x.sort is REAL:
        story.say("let {} be a real", point)
    body = story.pick(times(hidden, point), square(point - hidden))
    function = story.symbol(story.name(r"\psi") + "(#0)", REAL, story.formula(body, point))
    if x.sort is VECTOR and story.maybe():
        story.say("let {} be a function", r"\psi")
        story.assume(relation(function(point), "=", body))
    else:
        story.let(relation(function(point), "=", body))
    story.terms += [function(point), function(x(story.step))]


DERIVED = [_potential, _other_step, _partial_mean, _running_sum, _momentum, _output, _drawn_index, _random_function]
