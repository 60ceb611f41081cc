"""Documents with no directives: each line is judged against what it follows from."""

import pytest

from benchmarks.documents import with_hypotheses
from plsgd_sym.cancellation import Cancelled
from plsgd_sym.engine.checker import Checker
from plsgd_sym.prover import prover
from plsgd_sym.render.data import document
from plsgd_sym.render.overview import queries, standings
from plsgd_sym.terms.printer import plain

SETTING = r"""
Let $h$ be convex and $K$-smooth, let $s \le 1/K$, and iterate $w_{n+1} = w_n - s\nabla h(w_n)$. Then
\begin{align*}
h(w_{n+1}) &\le h(w_n) + \langle \nabla h(w_n), w_{n+1} - w_n\rangle + \frac{K}{2}\|w_{n+1} - w_n\|^2 \\
&= h(w_n) - s\|\nabla h(w_n)\|^2 + \frac{Ks^2}{2}\|\nabla h(w_n)\|^2 \\
&\le h(w_n) - \frac{s}{2}\|\nabla h(w_n)\|^2.
\end{align*}
"""


def test_a_correct_proof_is_proved_but_does_not_pass(check):
    checked = check(SETTING)
    assert checked.verdicts == ["assumed", "assumed", "proved", "proved", "proved"]
    assert checked.result.exit_status() == 3


@pytest.mark.parametrize(
    ("right", "wrong", "line"),
    [
        (r"\|w_{n+1} - w_n\|^2", r"\|w_{n+1} - w_n\|", 3),
        (r"h(w_n) - s\|", r"h(w_n) + s\|", 4),
        (r"\frac{Ks^2}{2}", r"\frac{Ks}{2}", 4),
        (r"\frac{Ks^2}{2}", r"\frac{Ms^2}{2}", 4),
    ],
)
def test_a_slip_is_flagged_with_the_edit_that_mends_it(check, right, wrong, line):
    checked = check(SETTING.replace(right, wrong))
    assert [finding.line for finding in checked.accusations] == [line]
    assert check(checked.fixed).verdicts[2:] == ["proved"] * 3


def test_a_slip_that_the_next_link_bears_out_is_an_error(check):
    checked = check(SETTING.replace(r"\frac{Ks^2}{2}", r"\frac{Ks}{2}"))
    assert [(error.code, bool(error.counterexample)) for error in checked.errors] == [("exponent", True)]


def test_a_slip_that_no_counterexample_bears_out_is_a_doubt(check):
    checked = check(SETTING.replace(r"\frac{s}{2}", r"2s"))
    assert checked.codes == ["does-not-follow"]
    assert not checked.result.findings[0].fix.safe
    assert checked.result.exit_status() == 3


@pytest.mark.parametrize(
    ("head", "reason"),
    [("% plsgd: let $a, b$ be positive reals", "no counterexample"), ("Let $a, b > 0$.", "hypotheses are guessed")],
)
def test_a_doubt_blames_guesses_only_where_there_are_some(check, head, reason):
    checked = check(head + "\n" + r"\[ (a + b)^2 + \det(a) = a^2 + 3ab + b^2 + \det(a) \]")
    assert reason in plain(checked.accusations[0].fix.doubt)


def test_an_index_that_escapes_its_sum_is_doubted(check):
    checked = check(r"Let $w_{n+1} = w_n/2$. So \[ \sum_{n=0}^N \|w_n\|^2 = (N + 1)\|w_n\|^2 \]")
    assert checked.codes == ["does-not-follow"]


@pytest.mark.parametrize(
    ("text", "hypothesis"),
    [
        (r"Let $h$ be $K$-smooth. So \[ h(u) - h(v) \le \nabla h(u)^T (u - v) \]", "h is convex"),
        (SETTING.replace(r"let $s \le 1/K$, ", ""), "s ≤ 1/K"),
    ],
)
def test_what_a_usual_hypothesis_would_explain_is_a_question(check, text, hypothesis):
    checked = check(text)
    assert (checked.verdicts[-1], checked.accusations) == ("open", [])
    assert [plain(query.text) for query in queries(checked.result)] == [f"is it assumed here that {hypothesis}?"]


@pytest.mark.parametrize(
    "text",
    [
        r"Let $h$ be convex. So \[ h(w_{n+1}) \le h(w_n) \]",
        r"Let $h$ be convex. So \[ h(\bar w) \le \frac12 h(u) + \frac12 h(v) \]",
        SETTING + r"So \[ \|w_n - w^*\|^2 \le B^2 \]",
    ],
)
def test_a_line_about_a_symbol_that_nothing_ties_down_is_only_open(check, text):
    checked = check(text)
    assert (checked.verdicts[-1], checked.accusations) == ("open", [])


def test_what_cancels_need_not_be_understood(check):
    unknown = r"\int_0^1 \phi(t)\,dt + \det(Q)"
    checked = check(rf"We have \[ {unknown} + \|u + v\|^2 \le {unknown} + 2\|u\|^2 + 2\|v\|^2 \]")
    assert checked.verdicts == ["proved"]


def test_a_cited_lemma_is_used_at_the_arguments_needed(check):
    checked = check(r"""
        \begin{lemma}\label{growth} For all $u$, \[ h(u) \le 3\|u\|^2 + 1. \] \end{lemma}
        \begin{theorem} By Lemma~\ref{growth}, \[ h(w_1) + h(w_2) \le 3\|w_1\|^2 + 3\|w_2\|^2 + 2. \] \end{theorem}
    """)
    assert checked.verdicts == ["open", "conditional"]
    assert checked.claims[1].rests_on == (checked.claims[0].claim,)
    assert [plain(x.text) for x in standings(checked.result)] == ["open, and has no proof here", "rests on line 1"]


def test_a_line_never_rests_on_itself_restated(check):
    checked = check(r"So \[ h(u) \le 3\|u\|^2 + 1. \] Hence \[ 1 + 3\|u\|^2 \ge h(u). \]")
    assert checked.verdicts == ["open", "open"]


def test_a_conclusion_is_no_premise_of_its_own_proof(check):
    checked = check(r"""
        \begin{lemma} Let $h$ be convex. Then \[ h(u) \le 1. \] \end{lemma}
        \begin{proof} \[ 2h(u) \le 2. \] \end{proof}
    """)
    assert checked.verdicts == ["conditional", "open"]


def test_the_result_is_the_same_on_several_cores(check):
    text = SETTING.replace(r"\frac{Ks^2}{2}", r"\frac{Ks}{2}")
    text += "".join(rf"So \[ h(w_{{n+1}}) \le h(w_n) - \frac{{s}}{{{c}}}\|\nabla h(w_n)\|^2 \]" for c in range(1, 20))
    alone, together = (document(check(text, checker=Checker(jobs)).result) for jobs in (1, 2))
    assert alone == together


def test_the_doubts_are_the_same_on_several_cores(check):
    text = r"Let $c = 0.02$. " + "".join(rf"Then \[ c = 0.0{n}. \]" for n in (1, 3, 4, 6))
    alone, together = (document(check(text, checker=Checker(jobs)).result) for jobs in (1, 2))
    assert alone["findings"] and alone == together


def test_a_checker_answers_a_moved_line_from_memory_and_can_be_cancelled(check, monkeypatch):
    checker = Checker()
    first = check(SETTING, checker=checker)
    monkeypatch.setattr(prover, "prove", None)
    assert check("A new first line.\n\n" + SETTING, checker=checker).verdicts == first.verdicts
    checker.cancelled.set()
    with pytest.raises(Cancelled):
        check(SETTING, checker=checker)


def test_two_missed_hypotheses_at_once_raise_no_error(check):
    text = SETTING.replace("convex and ", "").replace(r"let $s \le 1/K$, ", "")
    assert not check(text + r"So \[ \|w_{n+1} - w^*\|^2 \le \|w_n - w^*\|^2 \]").accusations


def test_what_follows_from_an_unrecognised_hypothesis_is_conditional(check):
    checked = check(r"Let $h$ be convex. Wir fordern \[ h(u) \ge 4. \] Daraus \[ 2h(u) \ge 8. \]")
    assert checked.verdicts == ["open", "conditional"]


@pytest.mark.parametrize(
    ("text", "fixed"),
    [
        (r"Let \[ P(w) = \frac{1}{M}\sum_{j=1}^N p_j(w). \] Here $M$ is large.", r"\frac{1}{N}"),
        (r"Iterate \[ w_{n+1} = w_n - s\nabla h(w). \]", r"\nabla h(w_n)"),
    ],
)
def test_a_slip_in_a_definition_is_found_where_it_was_made(check, text, fixed):
    checked = check(text)
    assert len(checked.accusations) == 1
    assert fixed in checked.fixed


def test_a_capital_that_may_be_a_matrix_is_no_sort_clash(check):
    assert not check(r"By the chain rule \[ \nabla h(z) = 2J^\top (G(z) - y). \]").errors


@pytest.mark.parametrize(
    ("setting", "verdict"),
    [
        (r"Let $C$ be a closed convex set.", "proved"),
        (r"Let $C = \{x : \|x - x_0\| \le R\}$.", "proved"),
        (r"Let $C = \{x : f(x) \le c\}$.", "open"),
        (r"Let $C$ be a closed non-convex set.", "conditional"),
    ],
)
def test_smoothness_on_a_region_gives_the_quadratic_bound_only_if_that_is_convex(check, setting, verdict):
    bound = r"\[ f(v) \le f(u) + \langle \nabla f(u), v - u\rangle + \frac{L}{2}\|v - u\|^2. \]"
    checked = check(f"{setting} Assume that $f$ is $L$-smooth on $C$. Let $u \\in C$ and $v \\in C$. Then {bound}")
    assert checked.verdicts[-1] == verdict


def test_conditions_on_other_parameters_cost_no_proof(check):
    assert set(check(with_hypotheses(100)).verdicts) == {"proved"}


def test_a_proof_of_the_mended_link_does_not_prove_the_link_as_written(check):
    # The first link fails only in two dimensions and outside X, so it stays open while the second is refuted.
    checked = check(r"""
% plsgd: assume $c$ is convex and $G$-Lipschitz
% plsgd: let $X$ be a closed convex set
% plsgd: let $z$ be a minimizer of $c$ over $X$
% plsgd: let $v_i$ be a subgradient of $c$ at $x_i$
% plsgd: assume $a > 0$
% plsgd: let $x_{i+1} = \Pi_X(x_i - a v_i)$
\begin{align*}
\|x_{i+1} - z\|^2 &\le \|x_i + a v_i - z\|^2 \\
&= \|x_i - z\|^2 - 2a\langle v_i, x_i - z\rangle + a^2\|v_i\|^2 \\
&\le \|x_i - z\|^2 - 2a(c(x_i) - c(z)) + a^2 G^2
\end{align*}
""")
    assert checked.verdicts == ["open", "refuted", "proved"]
    assert check(checked.fixed).verdicts == ["proved"] * 3
    assert not queries(checked.result)


def test_a_map_that_the_text_calls_lipschitz_has_that_inequality(check):
    text = r"Let $V\colon \mathbb{R}^d \to \mathbb{R}^d$ be $K$-Lipschitz. \[ \|V(a) - V(b)\|^2 \le K^2\|a - b\|^2. \]"
    assert check(text).verdicts == ["proved"]
    pinned = "% plsgd: let $V$ be a map\n% plsgd: let $a, b$ be vectors\n% plsgd: let $K$ be a positive real\n"
    assert check(pinned + text.replace("K^2", "K")).verdicts == ["refuted"]


def test_a_map_that_is_lipschitz_on_a_set_has_that_inequality_only_there(check):
    text = r"""Let $V\colon \mathbb{R}^d \to \mathbb{R}^d$ be $K$-Lipschitz on the closed convex set $C$.
    Let $a \in C$ and $b \in C$. Then \[ \|V(a) - V(b)\| \le K\|a - b\| \] and \[ \|V(a) - V(z)\| \le K\|a - z\|. \]"""
    inside, outside = check(text).verdicts[-2:]
    assert inside == "proved" and outside != "proved"


def test_a_line_does_not_rest_on_itself_by_way_of_another(check):
    bound = r"\[ \|x_{k+1}\|^2 \le \|x_k\|^2 - \|y_k\|^2. \]"
    checked = check(rf"We have {bound} Hence \[ \|x_{{k+1}}\|^2 + \|y_k\|^2 \le \|x_k\|^2. \] Therefore {bound}")
    assert checked.verdicts == ["open", "conditional", "open"]


def test_any_matrix_that_is_inverted_cancels_its_inverse(check):
    checked = check("%: let $A$ be a matrix\n%: let $b$ be a vector\n%: let $y = A^{-1} b$\n\\[ Ay = b \\]")
    assert checked.verdicts == ["proved"]


def test_a_claim_under_an_alternative_is_not_refuted_for_lack_of_it(check):
    checked = check("%: let $a, b$ be reals\nAssume that $a \\ge 1$ or $b \\ge 1$. Then \\[ \\max(a, b) \\ge 1. \\]")
    assert checked.verdicts[-1] == "open" and checked.accusations == []


@pytest.mark.parametrize(("kind", "verdict"), [("convex", "proved"), ("closed", "conditional")])
def test_a_lemma_is_proved_without_the_subgradient_that_its_proof_picks(check, kind, verdict):
    step = r"\psi(x_{k+1}) - \psi(u) \le \langle g_k + x_{k+1} - x_k, u - x_{k+1}\rangle"
    checked = check(
        rf"Let $\psi$ be {kind} and "
        r"$x_{k+1} = \arg\min_x \{\psi(x) + \langle g_k, x\rangle + \frac12\|x - x_k\|^2\}$."
        rf"\begin{{lemma}} We have \[ {step} \] \end{{lemma}}"
        r"\begin{proof} Optimality provides $p_k \in \partial\psi(x_{k+1})$ with $p_k + g_k + x_{k+1} - x_k = 0$."
        r"So \[ \psi(x_{k+1}) - \psi(u) \le \langle p_k, x_{k+1} - u\rangle"
        r" = \langle g_k + x_{k+1} - x_k, u - x_{k+1}\rangle \] \end{proof}"
    )
    assert next(x.verdict for x in checked.claims if x.claim.formula.display) == verdict


def test_the_sign_of_a_rate_follows_from_the_step_size(check):
    checked = check(
        r"Let $\mu > 0$, $0 < \delta \le 1$ and $0 < \eta \le \min\{1, \frac{\delta}{4\mu}\}$."
        r" Assume that $V_{r+1} \le (1 - \eta\mu) V_r$. Then \[ V_R \le (1 - \eta\mu)^R V_0 \]"
    )
    assert checked.verdicts[-1] == "proved"
