import pytest

STEP = r" We get \[ h(u) - h(v) \le K \|u - v\|^2 + \|\nabla h(u)\|^2 / \rho. \]"


@pytest.mark.parametrize(
    "sentence",
    [
        r"Let $h$ be $K$-smooth.",
        r"Suppose $h\colon\mathbb{R}^d\to\mathbb{R}$ is a convex and $K$-smooth function.",
        r"Consider a $K$-smooth objective $h$.",
        r"The map $\nabla h$ is $K$-Lipschitz.",
        r"Assume that $\nabla h$ is Lipschitz continuous with constant $K > 0$.",
        r"We assume that $h$ has a $K$-Lipschitz continuous gradient.",
        r"We assume that $h$ has Lipschitz gradients with constant $K$.",
        r"The gradient of $h$ is Lipschitz with modulus $K$.",
        r"Let $h$ be $K$-gradient Lipschitz.",
        r"Let $h$ be smooth with parameter $K$.",
        r"Here $K$ is the smoothness constant of $h$.",
        r"Let $h$ be $K-$ smooth.",
        r"Suppose that $\rho I \preceq \nabla^2 h(a) \preceq K I$ for all $a$.",
        r"Soit $h$ une fonction $K$-lisse.",
        r"设 $h$ 是 $K$-光滑的。",
        r"Assume that $\|\nabla h(a) - \nabla h(b)\| \le K\|a - b\|$ for all $a, b$.",
        r"Assume that $K^2\|b - a\|^2 \ge \|\nabla h(a) - \nabla h(b)\|^2$.",
        r"Oletetaan, että \[ h(b) - h(a) \le \nabla h(a)^T (b - a) + \frac{K}{2}\|a - b\|^2 \]",
    ],
)
def test_spellings_of_smoothness(draft, sentence):
    guesses = draft(sentence + STEP).at()
    assert "h is K-smooth" in guesses
    assert not guesses.mention("Lipschitz")


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (r"Let $h$ be convex.", "h is convex"),
        (r"Let $h$ be $K$-Lipschitz.", "h is K-Lipschitz"),
        (r"Let $h$ be strongly convex with constant $\rho$.", "h is ρ-strongly convex"),
        (r"Sei $h$ $\rho$-stark konvex.", "h is ρ-strongly convex"),
        (r"Assume $h$ satisfies the $\rho$-PL inequality.", "h is ρ-PL"),
        (r"Assume $h$ is $\rho$-Polyak--Łojasiewicz.", "h is ρ-PL"),
        (r"Assume $h$ is bounded from below.", "h is bounded below"),
        (
            r"Assume $h(a) \ge h(b) + \langle \nabla h(b), a - b\rangle + \frac\rho2\|a - b\|^2$.",
            "h is ρ-strongly convex",
        ),
        (r"Assume $\frac12\|\nabla h(a)\|^2 \ge \rho(h(a) - h^*)$.", "h is ρ-PL"),
        (r"Let $h$ be $K$-smooth and $\rho$-strongly convex.", "ρ ≤ K"),
    ],
)
def test_other_classes(draft, sentence, expected):
    assert expected in draft(sentence + STEP).at()


@pytest.mark.parametrize(
    "sentence",
    [
        r"The function $h$ need not be convex.",
        r"Let $h$ be $K$-smooth but possibly non-convex.",
        r"We do not assume that $h$ is convex.",
        r"Let $h$ be defined on a convex set.",
        r"The domain of $h$ is convex.",
        r"Let $h$ be quasi-convex.",
        r"Convex functions are easier, and convex optimization has a long history.",
        r"When $h$ is convex, more can be said.",
        r"We say that $h$ is convex if its graph lies below every chord.",
        r"Let $h$ be convex. From here on, $h$ is no longer convex.",
        r"Without convexity $h(u) \le h(v)$ is all that we have.",
    ],
)
def test_convexity_that_is_denied_or_only_mentioned(draft, sentence):
    assert not draft(sentence + STEP).at().mention("convex")


def test_a_conclusion_is_not_assumed(draft):
    guesses = draft(r"Let $h$ be $\rho$-strongly convex. Then $h$ is $\rho$-PL." + STEP).at()
    assert "h is ρ-strongly convex" in guesses
    assert not guesses.mention("PL")


def test_a_class_that_a_step_cites_is_assumed(draft):
    assert "h is convex" in draft(r"\[ h(u) - h(v) \le \nabla h(u)^T (u - v) \quad \text{by convexity} \]").at()


def test_the_authors_own_convention_for_the_constant_wins(draft):
    text = r"We call $h$ $\rho$-PL if \[ \|\nabla h(a)\|^2 \ge \rho(h(a) - h^*). \] Now let $h$ be $\rho$-PL."
    assert "h is ρ/2-PL" in draft(text + STEP).at()


def test_a_lipschitz_constant_is_the_gradients_where_the_formulas_say_so(draft):
    text = r"""
        $h$ has Lipschitz constant $K$, that is,
        \[ h(u) \le h(v) + \nabla h(v)^T (u - v) + \frac{K}{2}\|u - v\|^2 \]
    """
    assert draft(text).at() == ["h is K-smooth"]


def test_a_family_is_taken_whole(draft):
    text = r"""
        Let $P$ be the average of $N$ convex, $K$-smooth functions $p_1, \dots, p_N$. Then
        \[ \|\nabla p_j(u)\|^2 \le 2K \cdot (p_j(u) - \inf p_j) + P(u) - P(u). \]
    """
    guesses = draft(text).at()
    assert "each p_i is convex" in guesses
    assert "each p_i is K-smooth" in guesses


def test_classes_that_exclude_each_other_are_never_drafted_together(draft):
    guesses = draft(r"Let $h$ be $K$-Lipschitz. Now let $h$ be $\rho$-strongly convex." + STEP).at()
    assert "h is ρ-strongly convex" in guesses
    assert not guesses.mention("Lipschitz")
