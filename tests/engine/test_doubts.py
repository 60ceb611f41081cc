"""What speaks against a line that does not follow, where no directive lets a counterexample refute it."""

import pytest

from plsgd_sym.terms.printer import plain

SERIES = r"""
\begin{theorem} Let $\delta \in (0, 1)$, $G > 0$ and $r_t \le G^2\sum_{s=0}^{t-1}(1 - \delta)^s/\delta$. Then
\[ r_t + 1 \le \frac{G^2}{\delta^2} + 1. \] \end{theorem}
\begin{proof} We have
\[ r_t \le \frac{G^2}{\delta}\sum_{s=0}^{t-1}(1 - \delta)^s \le \frac{G^2}{\delta^2}. \]
\end{proof}
"""
VARIANCE = r"""
Let $b \ge 1$ and $\bar u = \frac1n\sum_{i=1}^n u_i$, and assume that $\|u_i\| \le G$ for all $i$. Then
\begin{align*}
\frac{1}{bn}\sum_{i=1}^n \|u_i - \bar u\|^2 &\le \frac{1}{bn}\sum_{i=1}^n \|u_i\|^2 \\
&\le \frac{G^2}{b}.
\end{align*}
"""
BREGMAN = r"""
Let $D_h(x, y) = h(x) - h(y) - \langle \nabla h(y), x - y\rangle$ be the Bregman divergence. Then
\[ \langle \nabla h(v) - \nabla h(w), u - v\rangle = D_h(u, w) - D_h(u, v) - D_h(v, w). \]
"""
MONOTONE = r"""
Let $F$ be $\mu$-strongly monotone, and $y_k = z_k - \gamma F(z_k)$. Then
\[ \langle F(y_k) - F(z^*), y_k - z^*\rangle \ge \mu\|y_k - z^*\|^2. \]
"""
BOUND = r"""
Let $f$ be $L$-smooth. Then
\[ f(y) \le f(x) + \langle \nabla f(x), y - x\rangle + \frac{L}{2}\|y - x\|^2. \]
"""
YOUNG = r"""
Let $0 < \beta < 1$. Then
\[ \beta^2\|u + v\|^2 + (1 - \beta)\|w\|^2 \le \beta\|u\|^2 + \frac{\beta^2}{1 - \beta}\|v\|^2 + (1 - \beta)\|w\|^2. \]
"""
DUAL = r"""
Let $\|\cdot\|$ be a norm with dual norm $\|\cdot\|_*$, let $\eta > 0$, and assume that $\|g\|_* \le G$. Then
\begin{align*}
\eta\|g\|_*\|u\| - \frac12\|u\|^2 &\le \frac{\eta^2}{2}\|g\|_*^2 \\
&\le \frac{\eta^2G^2}{2}.
\end{align*}
"""
EXTREME = r"""
Let $a > 0$, $b > 0$ and $s > 0$. Then
\[ \frac{2s}{2a + 2b} = \frac{s}{a + b} \ge \min\left\{\frac{s}{2a}, \frac{s}{2b}\right\}. \]
"""
COUNTER = r"""
Let $h_k > 0$. For $k \ge 1$,
\[ \left(1 - \frac{2}{k + 2}\right)\frac{C}{k + 2} + \frac{C}{(k + 2)^2} = \frac{C}{k + 2}\cdot\frac{k+1}{k + 2}. \]
"""
VIRTUAL = r"""
Let $z_{n+1} = z_n - u_n$, $m_{n+1} = m_n + g_n - u_n$ and $\tilde z_n = z_n - m_n$. We bound $\|\nabla f(z_n)\|$. Then
\begin{align*} \tilde z_{n+1} &= z_n - u_n - (m_n + g_n - u_n) \\ &= \tilde z_n - g_n. \end{align*}
"""
MOMENT = r"""
Let $0 < \alpha \le 1/(1 + \omega)$, $\mathbb{E}_k[m_k] = \nabla f(x_k)$ and
$\mathbb{E}_k\|m_k - \nabla f(x_k)\|^2 \le \omega\|\nabla f(x_k)\|^2$. Then
\[ \alpha^2\mathbb{E}_k\|m_k\|^2 \le \alpha^2(1 + \omega)\|\nabla f(x_k)\|^2 \le \alpha\|\nabla f(x_k)\|^2. \]
"""
GAP = r"""Let $f$ be convex, $M$ a convex set, $h_k := f(x_k) - f(u)$,
$g_k := \max_{s \in M}\langle\nabla f(x_k), s\rangle$.
By convexity, \[ h_k \le \langle\nabla f(x_k), x_k - u\rangle. \]"""
INVERSE = r"""
Let $q > 0$, $M > 0$ and $N \ge 1$. Then
\[ M\sum_{i=1}^N (q^{-(i-1)}b_{i-1} - q^{-i}b_i) = M(b_0 - q^{-N}b_N). \]
"""


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        pytest.param(SERIES, r"\frac{G^2}{\delta^2}. ", r"\frac{G^2}{\delta}. ", id="the theorem has the right form"),
        pytest.param(VARIANCE, r"\le \frac{1}{bn}", r"\le \frac{1}{b^2n}", id="the next link bears the edit out"),
        pytest.param(BREGMAN, "D_h(v, w)", "D_h(w, v)", id="two arguments are exchanged"),
        pytest.param(MONOTONE, r"\mu\|y_k", r"\mu\|z_k", id="one point is the odd one out"),
        pytest.param(BOUND, r"f(y) \le", "f(y) =", id="an equation is only a bound"),
        pytest.param(YOUNG, r"\frac{\beta^2}{1 - \beta}", r"\beta^2", id="a bracket is lost"),
        pytest.param(DUAL, r"{\eta^2}{2}", r"{\eta^2}{4}", id="the next link has nothing to spare after the edit"),
        pytest.param(EXTREME, r"\min", r"\max", id="max for min"),
        pytest.param(COUNTER, "{k+1}", "{k}", id="a counter is off by one"),
        pytest.param(VIRTUAL, r"= \tilde z_n - g_n", "= z_n - g_n", id="a point stands for its virtual twin"),
        pytest.param(MOMENT, r"^2(1 + \omega)", r"^2\omega", id="a bracket has lost its 1"),
        pytest.param(GAP, r"x_k - u\rangle", r"u - x_k\rangle", id="a line has the index of a supremum"),
        pytest.param(INVERSE, "q^{-N}", "q^{N}", id="an exponent has lost its sign"),
    ],
)
def test_a_slip_is_doubted_and_its_edit_restores_the_text(check, text, right, wrong):
    assert check(text).accusations == []
    checked = check(text.replace(right, wrong))
    assert [finding.code for finding in checked.accusations] == ["does-not-follow"]
    assert checked.fixed.replace(" ", "") == text.lstrip().replace(" ", "")


def test_an_edit_that_the_next_link_cannot_do_with_is_not_suggested(check):
    checked = check(r"""
        The two step sizes are tied as the method needs. Then
        \begin{align*}
        \alpha\|g_t\|^2 + \langle g_t, u\rangle &\le \beta\|g_t\|^2 + \|g_t\|\|u\| \\
        &= \|g_t\|(\beta\|g_t\| + \|u\|).
        \end{align*}
        So $\alpha + \beta > \alpha$, and $\alpha\beta > 0$.
    """)
    assert checked.verdicts[:2] == ["open", "proved"]
    assert not any(finding.span.text.startswith(r"\beta") for finding in checked.accusations)


def test_what_is_supposed_to_exist_does_not_hedge_the_conclusion(check):
    [claim] = check(r"If the bound holds for some $k$, then \[ \|a_k\|^2 \le 2\|a_k\|^2. \]").claims
    assert "exists" not in str(claim.claim.caveat)
    [claim] = check(r"For some $k$ we have \[ \|a_k\|^2 \le 2\|a_k\|^2. \]").claims
    assert "exists" in str(claim.claim.caveat)


def test_a_chance_does_not_hedge_what_is_inferred_from_it(check):
    bound = r"\[ \|a_k\|^2 \le 2\|a_k\|^2. \]"
    assert not check(f"Each entry is kept with probability one half, so {bound}").claims[0].claim.caveat
    assert check(f"With probability one half, we have {bound}").claims[0].claim.caveat


def test_a_sequence_that_is_defined_is_no_basis(check):
    checked = check(r"""
        Let $e_t := x_t - x^*$. Then \[ \|e_t\|^2 = \|e_0\|^2. \]
        In the experiments, $e_i$ is the standard basis.
    """)
    assert checked.verdicts[-1] == "open"


def test_a_display_about_a_sequence_that_has_its_rule_is_a_claim(check):
    checked = check(r"""
        \begin{proof} The sequence $z_t := x_t - e_t$ starts at $z_0 = x_0$ and moves like this:
        \[ z_{t+1} = x_t - g_t. \] \end{proof}
    """)
    assert checked.verdicts[-1] == "open"


def test_a_proof_may_start_its_counter_before_its_theorem_does(check):
    checked = check(r"""
        Let $w_{k+1} = w_k/2$.
        \begin{theorem} For $k \ge 1$, we have \[ \|w_k\| \le \|w_0\|. \] \end{theorem}
        \begin{proof} We have for all $k \ge 0$ that \[ \|w_{k+1}\| \le \|w_k\|. \] \end{proof}
    """)
    assert not any("k ≥ 1" in plain(x) for x in checked.claims[-1].claim.context)


def test_a_word_far_from_a_symbol_does_not_free_its_sign(check):
    checked = check(r"""
        Under arbitrary noise, and whatever else the data may hold in store, the constant $K$ stays as it is.
        \[ K\|u + v\| \le K\|u\| + K\|v\| \]
    """)
    assert checked.verdicts == ["proved"]


DESCENT = r"""
Let $f$ be convex with minimizer $x^*$. %s
\[ f(x_k) - f(x^*) \le \frac{1}{k}\sum_{i=1}^k (f(x_i) - f(x^*)). \]
"""


def test_a_sum_of_values_bounds_the_last_where_the_text_says_that_they_decrease(check):
    assert check(DESCENT % "Since the values decrease,").verdicts == ["conditional"]


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(DESCENT % "Then", id="without 1/k it would bound nothing"),
        pytest.param(
            r"""Let $x^*$ be a minimizer of $f$. Summing over the steps,
            \[ k(f(x_k) - f(x^*)) \le \sum_{t=1}^k (f(x_t) - f(x^*)). \]""",
            id="that the values decrease goes without saying",
        ),
        pytest.param(
            r"""Let $w$ minimize $f$, and put $B(v) := f(u) + \|v - u\|^2$. We minimize it by solving for $w$:
            \[ \nabla B(w) = 0. \]""",
            id="an equation to solve",
        ),
        pytest.param(
            r"""Let $f$ be convex, with $f_t = f(x_t)$, $\|f'_t\| \le 1$ and least value $f_*$. Then
            \[ -f'_t(x_t - x_*) \le f_* - f_t - \|x_t - x_*\|^2. \]""",
            id="a value and a derivative share a letter",
        ),
        pytest.param(
            r"""Let $t > 0$ and $a_{k+1} \le (1 - ct) a_k + b$ for all $k$. Then
            \[ (1 - ct) a_{k+1} + b \le (1 - ct)((1 - ct) a_k + b) + b. \]""",
            id="the sign of a factor goes without saying",
        ),
        pytest.param(
            r"""Let $f$ be $L$-smooth and $y = x - t\nabla f(x)$ with $t > 0$. Then
            \[ f(y) \le f(x) - \left(t - \frac{Lt^2}{2}\right)\|\nabla f(x)\|^2. \]
            By our choice of the step,
            \[ f(y) \le f(x) - \frac{t}{3}\|\nabla f(x)\|^2. \]""",
            id="the edit would bring back the line before",
        ),
        pytest.param(
            r"""We get \[ (A^\top A + c I) x = A^\top b. \] With another norm, \[ (A^\top A + c M) x = A^\top b. \]""",
            id="an equation in a new setting",
        ),
        pytest.param(
            r"""Let $\gamma \le 2/L$, $\gamma > 0$ and $L > 0$. The iterates come closer just when
            \[ 1 \le 2 - \gamma L. \]""",
            id="a short bound on parameters",
        ),
        pytest.param(
            r"""\begin{tabular}{lrr} A & $c = 0.02$ & $c = 0.01$ \\ B & $c = 0.03$ & $c = 0.04$ \end{tabular}""",
            id="the settings in a table",
        ),
        pytest.param(
            r"""\begin{theorem} Let $s > 0$. Under weak growth,
            \[ \|w_N - u\|^2 \le (1 - ms(2 - sK))^N \|w_0 - u\|^2. \] \end{theorem}
            \begin{theorem} Let $s > 0$. Under strong growth,
            \[ \|w_N - u\|^2 \le \left(1 - \frac{2smK}{m + K}\right)^N \|w_0 - u\|^2. \] \end{theorem}""",
            id="two theorems with different rates",
        ),
    ],
)
def test_a_line_that_may_be_right_is_not_doubted(check, text):
    assert check(text).accusations == []


def test_a_value_that_was_tried_for_a_parameter_does_not_outlast_its_bound(check):
    checked = check(r"""
        Let $f$ be $L$-smooth, $t > 0$ and $y = x - t\nabla f(x)$. Substituting $t = 1/L$, we get
        \[ t - \frac{Lt^2}{2} = \frac{1}{2L}. \]
        Thus, with $t \le 1/L$,
        \[ f(y) \le f(x) - \frac{1}{2L}\|\nabla f(x)\|^2. \]
    """)
    assert checked.verdicts[-1] == "open"


def test_nothing_follows_from_a_line_that_makes_the_method_stand_still(check):
    checked = check(r"""
        Let $x_{k+1} = x_k - \gamma g_k$ with $\gamma > 0$. A computation shows that
        \[ \langle g_k, x_k - x_{k+1}\rangle = -\gamma\|g_k\|^2. \]
        Hence
        \[ \langle g_k, x_k - x_{k+1}\rangle = \frac{\|g_k\|^2}{\gamma} + \|x_{k+1} - x_k\|^2. \]
    """)
    assert checked.verdicts[-2:] == ["open", "open"]


def test_a_norm_of_a_value_is_taken_for_a_lost_gradient(check):
    text = r"""
        Let $f$ be $L$-smooth. By the analysis of the noise,
        \[ \mathbb{E} f(x_{k+1}) \le \mathbb{E} f(x_k) - c\,\mathbb{E}\|\nabla f(x_k)\|^2 + d. \]
        With the same argument,
        \[ \mathbb{E}\|%sf(x_k)\|^2 \le \frac{\Delta}{k + 1} + e_k. \]
    """
    assert check(text % r"\nabla ").accusations == []
    assert "∇f(x_k) is meant" in plain(check(text % "").accusations[0].text)


def test_a_distance_that_stands_squared_and_plain_has_lost_a_square(check):
    text = r"As before, \[ \|x_{k+1} - u\|^2 \le \|x_k - u\|%s + c_k. \]"
    assert check(text % "^2").accusations == []
    assert "lacks its square" in plain(check(text % "").accusations[0].text)


@pytest.mark.parametrize(
    ("text", "right", "wrong", "said"),
    [
        (
            r"\[ \|x_{t+1}\|^2 \le \|x_t\|^2. \] \[ f(x_{t+1}) - f(x_t) \le -c\|\nabla f(x_%s)\|^2. \]",
            "t",
            "k",
            "t is meant",
        ),
        (
            r"\[ \|x_t - u\|^2 \le \frac{C}{t+2}. \] With errors, \[ \|x_t - u\|^2 \le \frac{C(1+d)}{%s+2}. \]",
            "t",
            "k",
            "t is meant",
        ),
        (
            r"\[ b + a\sigma^2 + \sum_{t=1}^T \|u_t\|^2 = b + %sa\sigma^2 + \sum_{t=1}^T \|v_t\|^2. \]",
            "",
            "3",
            "factor",
        ),
        (
            r"""\begin{proof} \[ \|x_{k+1} - u\|^2 \le a\|g_k\|^2 - 2\|g_k\|^2 + \|x_k - u\|^2. \]
            Thus \[ \|x_{k+1} - u\|^2 %s (a - 2)\|g_k\|^2 + \|x_k - u\|^2. \] \end{proof}""",
            r"\le",
            "=",
            "≤",
        ),
    ],
)
def test_a_slip_shows_where_the_line_is_beyond_the_prover(check, text, right, wrong, said):
    assert check(text % right).accusations == []
    [finding] = check(text % wrong).accusations
    assert finding.code == "does-not-follow" and said in plain((*finding.text, *finding.label))


@pytest.mark.parametrize(
    "text",
    [
        r"\[ \sum_{i=1}^k f(x_k) \le \sum_{i=1}^k f(x_i) + c. \]",
        r"\[ \sum_{t=1}^n \|x_{s,0} - x_{s-1,0}\|^2 \le R. \]",
        r"For $s \le t$, \[ \|x_t - u\|^2 \le 2\|x_s - u\|^2. \]",
        r"\[ b + a\sigma^2 + \|u\|^2 \le b + 3a\sigma^2 + \|v\|^2. \]",
        r"\[ \epsilon \le \|g_k\| + \epsilon/2. \]",
        r"\[ \|x_k - x_{k-\tau}\| \le \sum_{j=k-\tau}^{k-1} \eta_{k-\tau} G. \]",
        r"Let $s$ be the last restart. \[ \|x_t - u\| \le \|x_s - u\| + c. \]",
        r"\[ f(x_k) \le c. \] \[ \sum_{t=0}^{t} f(x_t) \le f(x_k). \]",
        r"""\begin{proof} \[ \|u_k\|^2 \le \|v_k\|^2 + c. \] The reverse follows by symmetry.
        Thus \[ \|u_k\|^2 = \|v_k\|^2 + c. \] \end{proof}""",
    ],
)
def test_indices_and_terms_may_differ_on_purpose(check, text):
    assert check(text).accusations == []


def test_a_claim_is_about_the_steps_at_which_its_step_size_exists(check):
    checked = check(r"""
        Let $\gamma_t = c/t$ and $x_{t+1} = x_t - \gamma_t g_t$. Then
        \[ \|x_{t+1} - x_t\|^2 = \frac{c\gamma_t^2}{c}\|g_t\|^2. \]
    """)
    assert checked.verdicts[-1] == "proved"


def test_a_point_less_a_value_is_an_error_whatever_was_guessed(check):
    [finding] = check(r"""
        Let $x^*$ minimize $f$, so that $\nabla f(x^*) = 0$. We find
        \[ f(x_k) - (x^*) \le \frac{\|x_0 - x^*\|^2}{k}. \]
    """).accusations
    assert (finding.code, finding.severity) == ("sort-clash", "error")


def test_a_regret_is_summed_whole(check):
    checked = check(r"""
        Assume that $f(x_t) - f(u) \le b$ for all $t$. Then \[ \sum_{t=1}^T f(x_t) - f(u) \le Tb. \]
    """)
    assert checked.verdicts[-1] == "proved"


def test_a_reason_in_a_tag_is_a_premise(check):
    checked = check(r"""
        Let $c > 0$. Then \begin{align} c\|x_1 - u\|^2 &\le cR^2 \tag{since $\|x_1 - u\| \le R$} \end{align}
    """)
    assert checked.verdicts[1] == "conditional"


def test_a_macro_that_writes_in_the_margin_is_a_remark(check):
    checked = check(r"""
        \newcommand{\why}[1]{\checkoddpage\ifoddpage\marginnote{#1}\else\reversemarginpar\marginnote{#1}\fi}
        \newcommand{\lft}{\mathopen{}\mathclose\bgroup\left}\newcommand{\rgt}{\aftergroup\egroup\right}
        \begin{align*} \lft( a + b \rgt)^2 &= a^2 + 2ab + b^2 \why{Expand.} \\ &\le 2a^2 + 2b^2 \end{align*}
    """)
    assert checked.verdicts == ["proved", "proved"]


def test_one_constant_for_another_is_doubted_in_an_identity(check):
    checked = check(r"""
        Let $f$ be $\eta$-strongly convex, and $g$ be $\mu$-strongly convex. Completing the square,
        \[ \langle u, v\rangle + \frac{\eta}{2}\|v\|^2 = \frac{1}{2\mu}\|u + \mu v\|^2 - \frac{1}{2\mu}\|u\|^2. \]
    """)
    assert checked.codes == ["does-not-follow"]


def test_a_macro_that_also_writes_in_the_formula_keeps_its_term(check):
    checked = check(r"\newcommand{\new}[1]{#1\marginpar{new}} \[ a \new{+ 1} = a \]")
    assert "proved" not in checked.verdicts


def test_an_iterate_is_not_put_under_the_mean_that_it_is_given(check):
    checked = check(r"""
        Let $c$ be random, and $x_{k+1} = x_k - c\nabla f(x_k, z_k)$.
        \begin{proof} \[ \|x_{k+1} - x^*\|^2 \le \|x_k - x^*\|^2 - f(x_k, z_k). \] Taking expectations,
        \[ \mathbb{E}_k\|x_{k+1} - x^*\|^2 \le \|x_k - x^*\|^2 - \mathbb{E}_k[f(x_k, z_k)]. \] \end{proof}
    """)
    assert checked.accusations == []


def test_no_line_borrows_a_bound_at_an_unrelated_point(check):
    checked = check(r"""
        \begin{lemma} Assume $\|\nabla f(w)\|^2 \le \rho\|\nabla f(x)\|^2$ for all $w, x$.
        Then $\rho \ge 1$. \end{lemma}
        \begin{lemma} Let $f$ be smooth. \end{lemma}
        \begin{proof} \[ \|\nabla f(w_k)\|^2 \le \rho\|\nabla f(w_0)\|^2. \] \end{proof}
    """)
    assert checked.verdicts[-1] == "open"
