"""A hypothesis that its sentence limits in words proves nothing outright, and harmless words do not get in its way."""

import pytest

METHOD = r"Let $f$ be differentiable and $x_{k+1} = x_k - \gamma \nabla f(x_k)$ with $\gamma > 0$."
STEP = r"\|x_1 - x_0\|^2 \le \gamma^2 G^2"
DESCENT = r"f(x_1) \le f(x_0) - \gamma \|\nabla f(x_0)\|^2 + \frac{L \gamma^2}{2} \|\nabla f(x_0)\|^2"
# What each stands for, and a claim that needs it.
HYPOTHESES = {
    "BOUND": (r"$\|\nabla f(x_k)\|^2 \le G^2$", STEP),
    "ANYWHERE": (r"$\|\nabla f(x)\|^2 \le G^2$", STEP),
    "SMOOTH": ("$L$-smooth", DESCENT),
    "RULE": (r"$y_{k+1} = y_k + x_k$", "y_1 = y_0 + x_0"),
}


@pytest.fixture
def verdict(check):
    def run(sentence):
        [(name, (stated, claim))] = (x for x in HYPOTHESES.items() if x[0] in sentence)
        text = f"{METHOD}\n\n{sentence.replace(name, stated)}\n\nThen\n$${claim}$$\n"
        return check(text, repair=False).verdicts[-1]

    return run


@pytest.mark.parametrize(
    "sentence",
    [
        "Assume that BOUND after the warm-up phase.",
        "Assume that BOUND holds until the first restart.",
        "Assume that BOUND on average.",
        "Assume that BOUND for most iterations.",
        "Assume that BOUND for all successful iterations $k$.",
        "Assume that BOUND for all $k$ beyond a threshold.",
        "Assume that BOUND, at least for late iterations.",
        "Assume that BOUND up to lower-order terms.",
        "Assume that BOUND, unless the step is rejected.",
        "Assume that BOUND with overwhelming probability.",
        "Assume that BOUND intermittently.",
        "Assume that, once the iterates have settled, BOUND.",
        "Assume that ultimately BOUND.",
        "Assume that BOUND if $G > 5$.",
        "Assume that there is no bound BOUND.",
        "One might assume that BOUND.",
        "It would be convenient to assume that BOUND.",
        "Nemirovski et al. assume that BOUND.",
        r"\citet{nemirovski} assume that BOUND.",
        "Rather than assuming BOUND, we use smoothness.",
        "Assume that ANYWHERE for all $x$ close to the solution.",
        "Assume that ANYWHERE for almost all $x$.",
        "In a neighbourhood of the optimum, assume that ANYWHERE.",
        "Let $f$ be SMOOTH away from the origin.",
        "Let $f$ be SMOOTH at $x^*$.",
        "Let $f$ be SMOOTH in each block separately.",
        "Let $f$ be generalized SMOOTH.",
        "Let $f$ be one-sided SMOOTH.",
        "Let $f$ be directionally SMOOTH.",
        "Let RULE during the second phase.",
        "Let RULE whenever the test succeeds.",
        "Пусть BOUND после первой эпохи.",
        "Пусть BOUND лишь для части итераций.",
    ],
)
def test_limited_in_words(verdict, sentence):
    assert verdict(sentence) in ("conditional", "open")


@pytest.mark.parametrize(
    "sentence",
    [
        "Assume that BOUND almost surely for all $k$.",
        "We will also assume throughout that BOUND at every iteration.",
        "For simplicity, assume that BOUND holds for some constant $G > 0$.",
        "Assume that BOUND with probability $1$.",
        "Our analysis assumes that BOUND in Algorithm 1.",
        "Assume that ANYWHERE for all points $x$.",
        "Let $f$ be a continuously differentiable SMOOTH function.",
        "Let $f$ be SMOOTH but not necessarily convex.",
        "Let $f$ be a possibly nonconvex SMOOTH function on the whole space.",
        "We assume from now on that $f$ is SMOOTH, possibly nonconvex.",
        "In what follows assume without loss of generality that $f$ is SMOOTH on a Hilbert space.",
        "Assume that the gradients do not blow up: BOUND along the trajectory, as is usually done.",
        "Let RULE for every step $k$.",
        "Пусть BOUND для всех $k$.",
    ],
)
def test_not_limited(verdict, sentence):
    assert verdict(sentence) == "proved"


@pytest.mark.parametrize(
    ("between", "opening"),
    [
        ("", r"Let Assumption \ref{a} hold. Under the additional assumption that $f$ is convex,"),
        ("", r"Assume only Assumption \ref{a}. Then"),
        ("We now drop the convexity assumption.", "We have"),
    ],
)
def test_an_assumption_outlasts_words_about_another(check, between, opening):
    block = r"\begin{assumption}\label{a} $f$ is $L$-smooth. \end{assumption}"
    theorem = rf"\begin{{theorem}} {opening} $${DESCENT}$$ \end{{theorem}}"
    assert check(f"{METHOD}\n{block}\n{between}\n{theorem}\n", repair=False).verdicts[-1] == "proved"


@pytest.mark.parametrize(
    ("words", "verdict"),
    [(r"Assume that $a_k \le 1$ after the warm-up.", "open"), (r"A typical choice is to set $c = 1$.", "refuted")],
)
def test_under_directives_a_limited_hypothesis_bars_a_counterexample_but_an_example_does_not(check, words, verdict):
    text = f"%: let $a_k$ be a real sequence\n%: let $c$ be a real\n{words}\n$$a_k \\le c^2 + 1$$\n"
    assert check(text, repair=False).verdicts[-1] == verdict


def test_a_step_size_keeps_its_sign_beside_an_example(check):
    checked = check(r"""
        Let $x_{k+1} = x_k - \alpha_k g_k$. A typical choice is to set $\alpha_k = 1/k$.
        \begin{lemma} We have \[ \|x_{k+1} - x_k\| = \alpha_k \|g_k\|. \] \end{lemma}
    """)
    assert checked.verdicts[-1] == "proved"
