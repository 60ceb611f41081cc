"""Misprints that show in the print alone, in lines that the prover cannot follow."""

import pytest

from plsgd_sym.terms.printer import plain

STEPS = "".join(rf"\[ \|y_{{k+{n}}} - y_k\| \le \tau_k c_{n}(x_k). \]" for n in range(1, 7))
CHAIN = r"""\begin{align*} R &\lesssim a + \det(M_k + \rho N_k + P_{k+1} Q) \\
&\lesssim 2a + \det(M_k + \rho N_%s + P_{k+1} Q) \\ &\lesssim 3a + \det(M_k + \rho N_k + P_{k+1} Q) \end{align*}"""
MISPRINTS = {
    "an idle index": (r"\[ \sum_{t=1}^T a_t \le 1, \] \[ \sum_{%s=1}^T \|g_t\|^2 \le R. \]", "t", "i", "runs is i"),
    "the limit as an index": (r"\[ c_k \le \prod_{i=0}^{k-1} (1 - a_%s). \]", "i", "k", "the terms have k"),
    "an idle index in a definition": (r"Let \[ u := \frac1T\sum_{%s=0}^{T-1} x_t. \]", "t", "k", "runs is k"),
    "an idle variable": (r"\[ R \le \min_{v \in S} f(%s). \]", "v", "s", "`v` does not occur"),
    "an iterate for the variable": (
        r"Let $x_{t+1} = x_t - g_t$. Then \[ R \le \min_{x \in K} \sum_{t=1}^T f_t(%s). \]",
        "x",
        "x_t",
        "`x` does not occur",
    ),
    "an escaped index": (r"\[ \sum_{k=0}^n d_k \le f(x_0) - f(x_{%s+1}). \]", "n", "k", "k is summed over"),
    "an escaped step": (
        r"Let $x_{t+1} = x_t - g_t$. Then \[ R \ge %s. \]",
        r"\sum_{t=1}^T \eta_t f(x_t)",
        r"\Big(\sum_{t=1}^T \eta_t\Big) f(x_t)",
        "t is summed over",
    ),
    "a stray index": (STEPS + r"\[ \|y_{k+1}\| \le \det(\tau_%s x_k). \]", "k", "t", "this has t"),
    "a minimizer for a minimum": (r"\[ \sum_{t=1}^T f_t(w_t) - \%s_{w \in C} g(w) \le D. \]", "min", "argmin", "point"),
    "an inner product with one argument": (r"\[ h(y) \ge h(x) + \langle g %s y - x\rangle. \]", ",", "-", "only one"),
    "a carried term that flickers": (CHAIN, "k", "{k-1}", "has the same, but with `N_k`"),
    "a letter that stands alone": (
        r"Given $E$. Then \[ \det(A + B C + D E + F^2 G) \le 1. \]"
        + STEPS
        + r"\[ 0 \le \det(A + B C + D %s + F^2 G). \]",
        "E",
        "W",
        "with `E` for `W`",
    ),
}


@pytest.mark.parametrize("name", MISPRINTS)
def test_a_misprint_is_doubted_and_its_correction_is_not(check, name):
    text, right, wrong, said = MISPRINTS[name]
    assert check(text % right).accusations == []
    [finding] = check(text % wrong).accusations
    assert finding.code == "does-not-follow" and said in plain(finding.text)


@pytest.mark.parametrize(
    "text",
    [
        r"\[ \sum_{t=1}^T \|u_{t,i}\| \le 1, \] \[ \sum_{i=1}^n \|\bar x_t\|^2 \le R. \]",
        r"\[ \sum_{s=1}^t f(x_t) \le R. \]",
        r"\[ \sum_{i=1}^n \det A_i \ge \det A_i. \]",
        r"\[ R \ge \Big\|g_i - \frac1n\sum_{i=1}^n g_i\Big\|^2. \]",
        r"\[ R \le \min_{x \in K} \sum_{i=1}^n f_i(x_i). \]",
        r"\[ R \le \max_{x \in K} \Delta. \]",
        r"\[ \operatorname{argmin}_{\eta} q(\eta) \le 1. \]",
    ],
)
def test_what_authors_write_on_purpose_is_not_doubted(check, text):
    assert check(text).accusations == []
