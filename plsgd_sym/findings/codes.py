"""Every code that a finding can have, for `plsgd explain` and the SARIF rules."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Code:
    title: str
    explanation: str
    # LaTeX that gets this finding, and LaTeX that is proved; empty where one file cannot show it.
    wrong: str = ""
    right: str = ""


def _example(title: str, explanation: str, text: str, wrong: str, right: str) -> Code:
    """The two examples differ only where `text` has `@`. A line that starts with `>` is a directive."""
    lines = (line.strip() for line in text.strip().splitlines())
    source = "".join(f"% plsgd:{line[1:]}\n" if line.startswith(">") else f"{line}\n" for line in lines)
    return Code(title, explanation, source.replace("@", wrong).lstrip("\n"), source.replace("@", right).lstrip("\n"))


_SMOOTH = r"> assume $f$ is $L$-smooth" + "\n"
_DESCENT = _SMOOTH + r"> let $x_{k+1} = x_k - \frac{1}{L}\nabla f(x_k)$" + "\n"

CODES: dict[str, Code] = {
    "symbol-mixup": _example(
        "one symbol stands where another is meant",
        "The claim is false as written, or uses a symbol that is not declared, and is proved once a constant, point or "
        "function is replaced by another that is in scope. A formula with no relation sign gets this finding when "
        "the replacement makes it match a formula nearby.",
        r"""> assume $f$ is $L$-smooth and $\mu$-strongly convex
        \[ f(y) \le f(x) + \langle \nabla f(x), y - x\rangle + \frac{@}{2}\|y - x\|^2 \]""",
        r"\mu",
        "L",
    ),
    "sign": _example(
        "a sign is wrong",
        "The claim is false, and is proved once a plus and a minus are exchanged or a difference is turned round.",
        r"""> assume $f$ is convex
        \[ f(y) \ge f(x) + \langle \nabla f(x), @\rangle \]""",
        "x - y",
        "y - x",
    ),
    "index": _example(
        "an index or a limit is wrong",
        "The claim is false, and is proved once an index, a limit of a sum or a count of terms is changed, most often "
        "by one.",
        r"""> let $u_k$ be a real sequence
        \[ \sum_{k=0}^{n} (u_k - u_{k+1}) = u_0 - @ \]""",
        "u_n",
        "u_{n+1}",
    ),
    "constant": _example(
        "a factor is wrong",
        "The claim is false, and is proved with another number in front of a term, or with a factor put in or taken "
        "out.",
        _DESCENT + r"\[ f(x_{k+1}) \le f(x_k) - \frac{1}{@}\|\nabla f(x_k)\|^2 \]",
        "L",
        "2L",
    ),
    "exponent": _example(
        "an exponent is wrong",
        "The claim is false, and is proved with another exponent. A dropped square is the usual case; it hides well, "
        "because the claim stays true wherever the quantity is at most 1.",
        _SMOOTH + r"\[ f(y) \le f(x) + \langle \nabla f(x), y - x\rangle + \frac{L}{2}\|y - x\|@ \]",
        "",
        "^2",
    ),
    "relation": _example(
        "the relation sign is wrong",
        "The inequality points the wrong way, is strict where equality can occur, or is written as an equality.",
        r"""> let $a, b$ be reals
        \[ 2ab @ a^2 + b^2 \]""",
        "<",
        r"\le",
    ),
    "missing-expectation": _example(
        "an expectation is missing",
        "A claim with a random term outside any expectation must hold for every draw. This one holds only on average, "
        "or only under an expectation that is conditioned on something else.",
        r"""> let $f(x) = \frac{1}{m}\sum_{i=1}^m f_i(x)$
        > let $i_k$ be uniform on $\{1,\dots,m\}$
        \[ @ = \nabla f(x) \]""",
        r"\nabla f_{i_k}(x)",
        r"\mathbb{E}_k[\nabla f_{i_k}(x)]",
    ),
    "missing-term": _example(
        "a term is missing",
        "The claim is false, and is proved with one more term: one that a line nearby has, one that the proof leaves "
        "over, or the infimum that a function value should be measured from.",
        r"""> assume $f$ is $L$-smooth and bounded below
        \[ \|\nabla f(x)\|^2 \le 2L @ \]""",
        "f(x)",
        r"(f(x) - \inf f)",
    ),
    "extra-term": _example(
        "a term does not belong",
        "The claim is false, and is proved once one of its terms is taken out.",
        r"""> let $a, b$ be reals
        \[ (a + b)(a - b) = a^2 - b^2@ \]""",
        " + ab",
        "",
    ),
    "operator": _example(
        "a gradient, function or projection is missing or misplaced",
        "The claim is false, and is proved once an operator is put in or taken out, as when function values stand "
        "where points or gradients are meant.",
        _SMOOTH + r"\[ \|\nabla f(x) - \nabla f(y)\| \le L\|@\| \]",
        "f(x) - f(y)",
        "x - y",
    ),
    "missing-hypothesis": _example(
        "a hypothesis is missing",
        "The claim is false under the hypotheses in force, and is proved with one more. Later claims that lack only "
        "the same hypothesis are listed under this finding. `plsgd fix` never adds a hypothesis: that changes the "
        "theorem, which is the author's decision.",
        r"""> assume $f$ is $L$-smooth@
        \[ f(y) \ge f(x) + \langle \nabla f(x), y - x\rangle \]""",
        "",
        " and convex",
    ),
    "false-step": _example(
        "a claim is false, and no fix was found",
        "The counterexample meets every hypothesis in force and was checked exactly. No small edit and no usual "
        "hypothesis makes the claim provable. If the formula is a definition, a hypothesis or a goal, say so with "
        "`let next`, `assume next` or `skip next`.",
        r"""> let $a$ be a real
        \[ (a + 1)^3 = @ \]""",
        "7a + 11",
        "a^3 + 3a^2 + 3a + 1",
    ),
    "does-not-follow": _example(
        "a line does not follow, but would after one edit",
        "No directive pins down the hypotheses, so the line is not called false. It does not follow from the lines "
        "before it, from what it cites or from the text's assumptions, and with the suggested edit it follows with "
        "nothing to spare. Or it shows a misprint, such as a sum whose terms lack its index. The check does not "
        "exit 0, and `plsgd fix` only suggests the edit.",
        r"""Let $f$ be $L$-smooth, and let $x_{k+1} = x_k - \frac{1}{L}\nabla f(x_k)$. Then
        \[ f(x_{k+1}) \le f(x_k) - \frac{1}{@}\|\nabla f(x_k)\|^2 \]""",
        "L",
        "2L",
    ),
    "undeclared-symbol": _example(
        "a symbol is not declared",
        "A scalar or function occurs in no directive in force. The author may have defined it in words, so the claim "
        "is left open rather than refuted. Declare or define it.",
        r"""> assume $0 < \mu \le L$
        @
        The condition number $\kappa$ satisfies $\kappa \ge 1$.""",
        "",
        r"% plsgd: let $\kappa = L/\mu$",
    ),
    "sort-clash": _example(
        "a vector stands where a scalar must, or the other way round",
        "The formula adds a vector to a scalar, compares vectors by size, or takes the inner product of a scalar. "
        "Often the name of a function or a gradient sign was dropped. It is a warning where no directive gives the "
        "sorts, since the formula may be in a notation that plsgd does not know.",
        r"""> assume $f$ is convex
        > let $x, y$ be vectors
        \[ f(x) - @(y) \le \langle \nabla f(x), x - y\rangle \]""",
        "",
        "f",
    ),
    "unbalanced": _example(
        "a bracket or delimiter is not closed",
        "A bracket, a norm bar, a formula or a comment is opened and not closed, or closed and not opened. TeX "
        "typesets many such formulas without complaint.",
        r"""> let $a, b$ be reals
        \[ (a + b@^2 \ge 0 \]""",
        "",
        ")",
    ),
    "side-condition": _example(
        "a claim may be undefined",
        "A denominator must be provably non-zero, the argument of a root non-negative and an index at least 0. This "
        "is an error where there is an instance on which the claim is undefined, and a warning otherwise.",
        r"""> let $a$ be a @real
        \[ a \cdot \frac{1}{a} = 1 \]""",
        "",
        "positive ",
    ),
    "ambiguous-notation": _example(
        "a formula can be read in two ways",
        "`1/2L` may be L/2 or 1/(2L), and a sum may or may not reach over the next term. A claim is read as the "
        "document's habits suggest, and this note shows how; it is refuted only if it fails in every reading. In a "
        "directive such notation is an error.",
        r"""> let $L$ be a positive real
        \[ @ \le 1/L \]""",
        "1/2L",
        r"\frac{1}{2L}",
    ),
    "contradictory-hypotheses": _example(
        "the hypotheses cannot all hold",
        "Anything follows from a contradiction, so nothing is called proved while these hypotheses are in force. "
        "Often a hypothesis of an earlier theorem is still in scope; `begin` and `end` limit it.",
        r"""> let $L, \gamma$ be positive reals
        > assume $\gamma \le 1/L$
        > assume $\gamma @ 2/L$
        \[ \gamma L \le 1 \]""",
        r"\ge",
        r"\le",
    ),
    "unsettled-hypotheses": _example(
        "it is not known whether the hypotheses can all hold",
        "No values were found that meet these conditions on the parameters, and Z3 reached its limit of work before it "
        "found a contradiction. The verdicts stand, but they say nothing if the conditions cannot hold, so the check "
        "does not exit 0 without `--allow-open`. Simpler conditions, or a `let` for a parameter, usually settle it.",
        r"""> let $a, b, c$ be positive reals
        > assume $a^{11} + b^9 c + a b = 3$
        @
        \[ a^{11} \le 3 \]""",
        "% plsgd: assume $b^{11} + c^9 a + b c = 5$\n% plsgd: assume $c^{11} + a^9 b + a c = 7$",
        "",
    ),
    "unused-hypothesis": _example(
        "a hypothesis is not needed",
        "Every claim in the scope of this hypothesis is proved, and no proof uses it. The result holds without it.",
        r"""> assume $f$ is $L$-smooth@
        \[ f(y) \le f(x) + \langle \nabla f(x), y - x\rangle + \frac{L}{2}\|y - x\|^2 \]""",
        " and convex",
        "",
    ),
    "unread": _example(
        "a formula could not be read",
        "The message gives the place and the cause. The rest of the document is still checked. `skip next` leaves "
        "the formula out on purpose.",
        r"""> let $a$ be a real
        \[ a^2 @ \ge 0 \]""",
        r"+ \frac{1}{}",
        r"+ \frac{1}{2}",
    ),
    "bad-directive": _example(
        "a directive is not understood",
        "A comment that starts with `plsgd:` is never ignored. The message names the nearest valid form.",
        r"""> @ $f$ is convex
        \[ f(y) \ge f(x) + \langle \nabla f(x), y - x\rangle \]""",
        "asume",
        "assume",
    ),
    "macro": _example(
        "a macro could not be expanded",
        "A macro calls itself without end or grows past the limit, or a conditional is not closed.",
        r"""\newcommand{\again}{@}
        > let $a$ be a real
        Once \again{} we have $a^2 \ge 0$.""",
        r"\again",
        "more",
    ),
    "missing-include": _example(
        "an included file was not read",
        "The file does not exist, or lies outside the document's project (`--root` widens that). Macros and "
        "directives in it are not in force, and its claims are not checked, so the check does not exit 0.",
        r"""@
        > let $a$ be a real
        \[ a^2 \ge 0 \]""",
        r"\input{no-such-file}",
        "",
    ),
    "include-cycle": Code(
        "a file includes itself",
        "Directly or through other files. The repeated include is left out.",
    ),
    "lock-mismatch": Code(
        "a theorem differs from the lock file",
        "One of its hypotheses, its statement or a constant has changed, even if to something still true. If that "
        "was meant, run `plsgd lock`.",
    ),
    "internal-error": Code(
        "plsgd ran into a bug of its own",
        "The claim may be left open for it; the others are not affected. Nothing need be wrong with the document.",
    ),
}
