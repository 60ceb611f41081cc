"""Edits that would hide a false theorem are not applied, and a counterexample shows its own finding."""

import pytest

from plsgd_sym.findings.codes import CODES
from plsgd_sym.terms.printer import plain

DESCENT = r"""
    %: assume $f$ is $L$-smooth and convex
    %: let $x^*$ be a minimizer of $f$
    %: let $x_{k+1} = x_k - \gamma \nabla f(x_k)$
    %: assume $\gamma > 0$
"""
BOUNDED = DESCENT + "    %: assume $\\gamma \\le 1/L$\n"
FALSE_RESULTS = {
    "a false rate": BOUNDED
    + r"""    %: assume $T \ge 1$
    \begin{theorem} $f(x_T) - f(x^*) \le \frac{\|x_0 - x^*\|^2}{2\gamma T^2}$ \end{theorem}""",
    "a missing bound on the step size": DESCENT + r"    \begin{lemma} $f(x_{k+1}) \le f(x_k)$ \end{lemma}",
    "a lost term in a chain": BOUNDED
    + r"""    \begin{align*}
    f(x_{k+1}) &\le f(x_k) + \langle \nabla f(x_k), x_{k+1} - x_k\rangle + \frac{L}{2}\|x_{k+1} - x_k\|^2 \\
    &= f(x_k) - \gamma\|\nabla f(x_k)\|^2 \\
    &\le f(x_k)
    \end{align*}""",
}


@pytest.mark.parametrize("name", FALSE_RESULTS)
def test_a_false_result_is_not_made_trivial(check, name):
    [error] = check(FALSE_RESULTS[name]).errors
    mended = plain(error.fix.after) if error.fix else ""
    assert not mended.startswith("f(x*)") and "≥" not in mended
    assert not (error.fix and error.fix.safe) or error.code == "missing-term"


def test_an_edit_with_a_rival_is_only_suggested(check):
    [error] = check("%: let $a, b$ be reals\n\\[ (a + b)^2 \\le a^2 + b^2 \\]\n\\[ a^2 \\ge 0 \\]").errors
    assert error.fix.edits and not error.fix.safe and error.fix.doubt


def test_an_edit_that_the_next_line_confirms_is_safe(check):
    [error] = check("%: let $a, b$ be reals\n\\[ (a - b)^2 = a^2 + 2ab + b^2 = a(a - 2b) + b^2 \\]").errors
    assert error.fix.safe


def test_each_counterexample_shows_the_slip_that_it_is_about(check):
    checked = check(r"""
        %: assume $f$ is $\eta$-strongly convex
        %: let $x^*$ be a minimizer of $f$
        \[ f(x) - f(x^*) \le \frac{1}{2\eta}\|\nabla f(x)\|^2 \]
        \[ f(x) \le \frac{1}{2\mu}\|\nabla f(x)\|^2 + f(x^*) \]
    """)
    [error] = checked.errors
    values = dict(plain(given).split(" = ", 1) for given in error.counterexample.givens)
    assert values["μ"] != values["η"]


def test_a_missing_include_is_not_green(check):
    result = check("\\input{gone}\n%: let $a$ be a real\n\\[ a^2 \\ge 0 \\]").result
    assert result.exit_status() == result.exit_status(allow_open=True) == 3


def test_hypotheses_that_only_z3_finds_contradictory(check):
    checked = check(r"""
        %: let $a,b,c,d$ be positive reals
        %: assume $a^4+b^4+c^4+d^4 < 4abcd$
        \[ 4abcd \ge a^4+b^4+c^4+d^4 \]
    """)
    assert checked.codes == ["contradictory-hypotheses"] and checked.verdicts == ["open"]


def test_an_unsettled_question_is_not_green(check):
    result = check(CODES["unsettled-hypotheses"].wrong).result
    assert (result.exit_status(), result.exit_status(allow_open=True)) == (3, 0)


def test_premises_that_instantiate_each_other_come_to_an_end(check):
    checked = check(r"""
        %: let $a, b, c$ be reals
        %: assume for all $a, b$: if $a^2 + ab + b^2 > a$ then $(a + b)^2 > c$
        \[ (c + 1)^2 > c + 1 \]
    """)
    assert checked.verdicts[-1] != "proved"


def test_a_claim_that_is_proved_keeps_its_undeclared_letter(check):
    checked = check(r"""
        %: let $a, b$ be reals
        \[ (a+b)^2 = a^2 + 2ab + b^2 \]
        \[ (a+c)^2 = a^2 + 2ac + c^2 \]
    """)
    assert checked.verdicts == ["proved"] * 2 and checked.accusations == []


def test_a_term_in_the_text_is_not_rewritten_to_match_a_claim(check):
    [doubt] = check(r"""
        %: let $x, y$ be vectors
        %: assume $f$ is $L$-smooth
        \[ f(y) \le f(x) + \langle \nabla f(x), y-x\rangle + \frac{L}{2}\|y-x\|^2. \]
        A matching lower bound ends in $\frac{\mu}{2}\|y-x\|^2$.
    """).accusations
    assert doubt.severity == "warning" and not doubt.fix.safe


@pytest.mark.parametrize(
    "text",
    [
        "Since the two vectors are orthogonal, CLAIM",
        "By orthogonality, CLAIM",
        "Assume now that $x$ and $y$ are at right angles. Then CLAIM",
        "In the first case the angle is right. Then CLAIM",
        r"\begin{remark} Pythagoras has CLAIM \end{remark}",
    ],
)
def test_an_equation_under_a_condition_in_words_is_not_rewritten(check, text):
    claim = r"\[ \|x+y\|^2 = \|x\|^2 + \|y\|^2. \]"
    [error] = check("%: let $x, y$ be vectors\n" + text.replace("CLAIM", claim)).errors
    assert not error.fix.safe


@pytest.mark.parametrize(
    "text",
    [
        r"\[ CHAIN, \] because the two vectors are orthogonal.",
        r"\[ CHAIN \quad \text{(orthogonality)} \]",
        r"\[ CHAIN. \] The last step uses that $u$ is orthogonal to $v$.",
        r"Since $u$ is normal to $v$, \[ CHAIN. \]",
    ],
)
def test_a_link_with_a_reason_in_words_is_not_rewritten(check, text):
    chain = r"\|u+v\|^2 = \|u\|^2 + 2\langle u, v\rangle + \|v\|^2 = \|u - v\|^2"
    [error] = check("%: let $u, v$ be vectors\n" + text.replace("CHAIN", chain)).errors
    assert not error.fix.safe


def test_a_line_that_is_right_in_one_of_its_inclusions_is_not_rewritten(check, tmp_path):
    (tmp_path / "step.tex").write_text(r"\[ x_{k+1} - x_k = -\frac{1}{L}\nabla f(x_k) \]")
    scope = "%: begin\n%: let $x_{k+1} = x_k - \\frac{N}{L}\\nabla f(x_k)$\n\\input{step}\n%: end\n"
    checked = check("%: assume $f$ is $L$-smooth\n" + scope.replace("N", "1") + scope.replace("N", "2"))
    assert checked.verdicts == ["proved", "refuted"] and not checked.errors[0].fix.safe
