import json

import pytest

from plsgd_sym.repair.spelling import Speller
from plsgd_sym.terms.printer import plain

SMOOTH = r"""
\newcommand{\sqn}[1]{\|#1\|^2}\newcommand{\ip}[2]{\langle #1, #2\rangle}
% plsgd: assume $f$ is $L$-smooth and $\mu$-strongly convex
% plsgd: assume $0 < \gamma \le 1/L$
% plsgd: let $x^{(t+1)} = x^{(t)} - \gamma\nabla f(x^{(t)})$
\begin{align}
  f(x^{(t+1)}) &\leqslant f(x^{(t)}) + \ip{\nabla f(x^{(t)})}{x^{(t+1)} - x^{(t)}} + \tfrac{L}{2}\sqn{x^{(t+1)} - x^{(t)}} \\
  &= f(x^{(t)}) - \gamma\sqn{\nabla f(x^{(t)})} + \tfrac{L\gamma^2}{2}\sqn{\nabla f(x^{(t)})} \\
  &\leqslant f(x^{(t)}) - \tfrac{\gamma}{2}\sqn{\nabla f(x^{(t)})}
\end{align}
""".lstrip()  # noqa: E501
SUM = r"""
    %: let $f(x) = \frac1m\sum_{i=1}^m f_i(x)$
    %: let $i_k$ be uniform on $\{1,\dots,m\}$
    %: assume each $f_i$ is $\eta$-PL and $M$-smooth
"""


@pytest.mark.parametrize(
    ("right", "wrong", "code", "underlined"),
    [
        (r"- \gamma\sqn", r"+ \gamma\sqn", "sign", "+"),
        (r"{x^{(t+1)} - x^{(t)}} +", r"{x^{(t)} - x^{(t+1)}} +", "sign", "x^{(t)} - x^{(t+1)}"),
        (r"\tfrac{L}{2}", r"\tfrac{\mu}{2}", "symbol-mixup", r"\mu"),
        (r"\tfrac{L}{2}", r"\tfrac{\beta}{2}", "symbol-mixup", r"\beta"),
        (r"L\gamma^2", r"L\gamma", "exponent", r"\gamma"),
        (r"\tfrac{\gamma}{2}", r"\gamma", "constant", r"\gamma"),
        (r"= f(x^{(t)})", r"= f(x^{(t+1)})", "index", "x^{(t+1)}"),
        (r"&\leqslant f(x^{(t)}) -", r"&\geqslant f(x^{(t)}) -", "relation", r"\geqslant"),
        (r" + \tfrac{L}{2}\sqn{x^{(t+1)} - x^{(t)}}", "", "missing-term", None),
    ],
)
def test_a_slip_is_one_finding_whose_fix_restores_the_text(check, right, wrong, code, underlined):
    assert SMOOTH.count(right) == 1
    checked = check(SMOOTH.replace(right, wrong))
    [error] = checked.errors
    assert error.code == code
    assert underlined in (None, error.span.text)
    assert error.counterexample and error.fix.proof
    if underlined:
        assert checked.fixed == SMOOTH
    assert check(checked.fixed).verdicts == ["proved"] * 3


def test_the_next_link_is_listed_under_the_slip_that_breaks_it(check):
    checked = check(SMOOTH.replace(r"\tfrac{L}{2}", r"\tfrac{\mu}{2}"))
    assert checked.verdicts == ["refuted", "refuted", "proved"]
    assert checked.errors[0].consequences == (checked.claims[1].claim,)


def test_a_slip_copied_down_a_chain_is_mended_in_every_link(check):
    text = "%: let $a, b$ be reals\n$$(a - b)^2 = a^2 @ 2ab + b^2 = a(a @ 2b) + b^2$$\n"
    checked = check(text.replace("@", "+"))
    assert checked.verdicts == ["refuted", "proved"]
    assert len(checked.errors) == 1
    assert check(checked.fixed).verdicts == ["proved", "proved"]


def test_two_slips_in_one_claim(check):
    checked = check("%: let $a, b, c$ be reals\n$(a + b)(a + 3b) + c = a^2 - 4ab + 3b + c$\n")
    assert "a^2 + 4ab + 3b^2 + c" in checked.fixed


def test_claims_that_lack_the_same_hypothesis_are_one_finding(check):
    checked = check(
        SUM
        + r"""
    \[ 2\eta(f(x) - \inf f) \le \|\nabla f(x)\|^2 \]
    \[ f(y) \le \inf f + \frac{1}{2\eta}\|\nabla f(y)\|^2 \]
    """
    )
    [error] = checked.errors
    assert (error.code, plain(error.fix.hypothesis), error.fix.edits) == ("missing-hypothesis", "f is η-PL", ())
    assert error.consequences == (checked.claims[1].claim,)
    assert checked.verdicts == ["refuted", "refuted"]


def test_a_step_size_that_nothing_bounds_needs_a_bound_not_an_edit(check):
    [error] = check(SMOOTH.replace(r"\gamma \le 1/L", r"\gamma")).errors
    assert (error.code, error.line, plain(error.fix.hypothesis)) == ("missing-hypothesis", 8, "γ ≤ 1/L")


def test_an_infimum_that_only_the_proof_takes_to_be_zero_is_put_back(check):
    checked = check(r"""
        %: assume $f$ is $L$-smooth and $\mu$-PL
        %: let $x_{k+1} = x_k - \frac{1}{L}\nabla f(x_k)$
        \begin{theorem} $f(x_{k+1}) - \inf f \le (1 - \mu/L) f(x_k)$ \end{theorem}
        \begin{proof}
        %: assume $\inf f = 0$
        $f(x_{k+1}) \le f(x_k) - \frac{\mu}{L} f(x_k)$, so $f(x_{k+1}) \le (1 - \mu/L) f(x_k)$.
        \end{proof}
    """)
    assert checked.codes == ["missing-term"]
    assert r"(1 - \mu/L) (f(x_k) - \inf f)" in checked.fixed


def test_an_expectation_is_written_as_the_author_writes_it(check):
    checked = check(
        SUM
        + r"""
    \newcommand{\E}{\mathbb{E}}
    \[ \E_k\left[f_{i_k}(x)\right] = f(x) \]
    \[ \nabla f_{i_k}(x) = \nabla f(x) \]
    """
    )
    assert r"\[ \E_k\left[\nabla f_{i_k}(x)\right] = \nabla f(x) \]" in checked.fixed


def test_a_stray_symbol_in_a_formula_with_no_relation_sign(check):
    checked = check("%: assume $0 < \\gamma < \\eta$\nThe factor $1 - 2\\gamma\\mu$ is small: $1 - 2\\gamma\\eta < 1$.")
    assert (checked.verdicts, checked.codes) == (["proved"], ["does-not-follow"])
    assert "\\mu" not in checked.fixed


def test_a_stray_symbol_in_a_true_claim(check):
    checked = check("%: assume $0 < \\gamma < \\eta$\n$(1 - \\gamma\\mu)^2 \\ge 0$ and $1 - \\gamma\\eta < 1$")
    assert (checked.verdicts, checked.codes) == (["proved", "proved"], ["does-not-follow"])
    [doubt] = checked.accusations
    assert plain(doubt.text) == "perhaps μ stands where η is meant" and doubt.fix.edits and not doubt.fix.safe


def test_a_dropped_function_name_is_put_back(check):
    checked = check("%: assume $h$ is convex\n%: let $y$ be a vector\n$h(x) - (y) \\le \\nabla h(x)^T (x - y)$\n")
    assert checked.codes == ["sort-clash"]
    assert "h(x) - h(y)" in checked.fixed


def test_a_claim_is_about_the_indices_at_which_its_terms_exist(check):
    checked = check("%: let $u_k$ be a real sequence\n%: let $u_{k+1} = u_k + 1$\n$u_k = u_{k-1} + 1$\n")
    assert checked.verdicts == ["proved"]
    assert "k ≥ 1" in map(plain, checked.claims[0].proof.theorem.hypotheses)


def test_an_edit_that_cannot_be_written_is_described_and_not_applied(check):
    checked = check("\\newcommand{\\law}{(a+b)^2 = a^2 - 2ab + b^2}\n%: let $a, b$ be reals\n$\\law$\n")
    [error] = checked.errors
    assert (error.code, error.fix.edits) == ("sign", ())
    assert "by hand" in plain(error.help)


def test_a_bug_in_writing_fixes_costs_no_verdict(check, monkeypatch):
    monkeypatch.setattr(Speller, "edits", lambda *_: 1 / 0)
    checked = check("%: let $a$ be a real\n$(a + 1)^2 = a^2 - 2a + 1$\n", may_crash=True)
    assert (checked.verdicts, checked.codes) == (["refuted"], ["internal-error", "sign"])
    assert checked.fixed == checked.text


def test_without_repair_the_verdicts_are_the_same(check):
    text = SMOOTH.replace(r"- \gamma\sqn", r"+ \gamma\sqn")
    checked = check(text, repair=False)
    assert checked.verdicts == check(text).verdicts
    assert checked.fixed == text


def test_a_fix_in_a_notebook_keeps_it_valid(check):
    lines = [
        "<!-- plsgd: assume $0 < \\gamma < \\eta$ -->\n",
        "\n",
        "$(\\gamma + \\eta)^2 = @ + 2\\gamma\\eta + \\eta^2$",
    ]

    def notebook(term):
        cell = {"cell_type": "markdown", "metadata": {}, "source": [line.replace("@", term) for line in lines]}
        return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1)

    assert check(notebook("\\eta^2"), "proof.ipynb").fixed == notebook("\\gamma^2")


def test_a_false_claim_is_not_mended_by_making_its_sum_pointless(check):
    checked = check(r"""
        %: let $f(x) = \frac1m\sum_{i=1}^m f_i(x)$
        %: assume each $f_i$ is bounded below
        \[ \inf f = \frac1m\sum_{i=1}^m \inf f_i \]
    """)
    assert checked.verdicts == ["refuted"]
    assert r"\inf f_i" in checked.fixed
