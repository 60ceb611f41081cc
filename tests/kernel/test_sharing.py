import pickle
from copy import copy

import pytest

from plsgd_sym.kernel import Notes, Rejected, prove
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.walk import substitute

K, N = t.Var("k", t.Sort.NATURAL), t.Var("n", t.Sort.NATURAL)
X, Y = t.Var("x", t.Sort.VECTOR), t.Var("y", t.Sort.VECTOR)


def test_a_node_is_shared_only_while_sharing():
    with t.sharing({}):
        assert X + Y is X + Y
        assert t.Var("x", t.Sort.VECTOR, (K + 1,)) is t.Var("x", t.Sort.VECTOR, (K + 1,))
        assert substitute(K * K, {K: N}) is substitute(K * K, {K: N})
    assert X + Y is not X + Y


def test_shared_nodes_keep_their_meaning_and_spelling():
    below, above = (t.Var("x", t.Sort.VECTOR, (K,), style=style) for style in ("_", "^"))
    with t.sharing({}):
        assert [(x + Y).left.style for x in (below, above)] == ["_", "^"]
        assert [substitute(x, {K: N}).style for x in (below, above)] == ["_", "^"]
        assert len({X + Y, X - Y, Y + X, t.Rel("<", K, N), t.Rel("<=", K, N)}) == 5
        assert substitute(K - N, {K: N, N: K}) != substitute(K - N, {N: N, K: K})


def test_parts_that_are_dropped_are_not_taken_for_later_ones():
    with t.sharing({}):
        for number in range(500):
            value = t.Var(f"a{number}", t.Sort.NATURAL, style="^")
            assert substitute(-K, {K: value}).arg == value
            assert substitute(-K, {t.Var("kn"[number % 2], t.Sort.NATURAL, style="^"): N}) == -(K if number % 2 else N)


def test_a_draft_does_not_excuse_an_ill_sorted_node():
    with t.sharing({}):
        with t.drafting():
            assert (X + K).fault()
        with pytest.raises(t.IllSorted):
            X + K


def test_a_copy_is_a_node_of_its_own():
    with t.sharing({}):
        for node in (X + Y, t.Identity()):
            for other in (copy(node), pickle.loads(pickle.dumps(node))):
                assert other == node and other is not node


def test_the_kernel_replays_with_no_node_shared():
    shared = []

    class Watching(Notes):
        def step(self, frame, question):
            shared.append(X + Y is X + Y)

    with t.sharing({}), pytest.raises(Rejected):
        prove((), t.Rel("<=", K, N), None, Watching())
    assert shared and not any(shared)
