import pytest


@pytest.mark.parametrize(
    ("definitions", "formula", "expected"),
    [
        (r"\newcommand{\g}{\nabla f}", r"\g(x)", r"\nabla f(x)"),
        (r"\newcommand*\s[2]{#1+#2}", r"\s ab", "a+b"),
        (r"\newcommand{\s}[2][k]{#2_{#1}}", r"\s{x}-\s[k+1]{x}", "x_{k}-x_{k+1}"),
        (r"\newcommand{\a}{1}\renewcommand{\a}{2}\providecommand{\a}{3}", r"\a", "2"),
        (r"\def\p#1#2{#2#1}", r"\p{a}{b}", "ba"),
        (r"\def\p<#1,#2>{#1\cdot#2}", r"\p<a,{b,c}>", r"a\cdot{b,c}"),
        (r"\global\long\def\n#1{|#1|}", r"\n x", "|x|"),
        (r"\def\a{1}\edef\b{\a}\def\a{2}", r"\b", "1"),
        (r"\def\a{1}\let\b=\a\def\a{2}", r"\b\a", "12"),
        (r"\let\t\phi\let\phi\varphi\let\varphi\t", r"\phi+\varphi", r"\varphi+\phi"),
        (r"\let\old\sum\renewcommand{\sum}{\old\limits}", r"\sum_i", r"\sum\limits_i"),
        (r"\DeclareMathOperator*{\am}{argmin}", r"\am_x", r"\operatorname{argmin}_x"),
        (
            r"\DeclarePairedDelimiter\n\lVert\rVert",
            r"\n*{x}\n[\big]{y}",
            r"\left\lVert x\right\rVert\left\lVert y\right\rVert",
        ),
        (r"\DeclarePairedDelimiterX{\i}[2]{\langle}{\rangle}{#1,#2}", r"\i*{a}{b}", r"\left\langle a,b\right\rangle"),
        (r"\DeclarePairedDelimiterXPP\q[1]{}{|}{|}{^2}{#1}", r"\q{a}", r"\left|a\right|^2"),
        (r"\NewDocumentCommand\X{o m}{E\IfValueT{#1}{_{#1}}[#2]}", r"\X{a}+\X[k]{b}", "E[a]+E_{k}[b]"),
        (r"\NewDocumentCommand\X{s O{1} m}{\IfBooleanTF{#1}{#2}{#3}}", r"\X*{a}+\X{b}", "1+b"),
        (r"\makeatletter\def\n{\@ifstar\n@a\n@b}\def\n@a{A}\def\n@b{B}", r"\n*+\n", "A+B"),
        (r"\newcommand\X[1][]{E\ifx\relax#1\relax\else_{#1}\fi}", r"\X+\X[k]", "E+E_{k}"),
        (r"\newcommand\X[1][]{E\if\relax\detokenize{#1}\relax\else_{#1}\fi}", r"\X+\X[k]", "E+E_{k}"),
        (r"\newcommand\X[1][]{E\ifthenelse{\equal{#1}{}}{}{_{#1}}}", r"\X+\X[k]", "E+E_{k}"),
        (r"\newcommand{\mk}[1]{\newcommand#1[1]{(##1)}}\mk\p", r"\p{a}", "(a)"),
        (r"\def\mk#1{\expandafter\def\csname v#1\endcsname{\bm{#1}}}\mk{x}", r"\vx", r"\bm{x}"),
        (r"\newcommand{\R}{\ensuremath{\mathbb{Q}}\xspace}", r"\R^d", r"\mathbb{Q}^d"),
        (r"\ifdefined\N\renewcommand\N{a}\else\newcommand\N{b}\fi", r"\N", "b"),
        (r"\newif\iflong\longtrue\iflong\def\a{1}\else\def\a{2}\fi", r"\a", "1"),
        (r"\def\d{0}\ifnum\d=1 \def\a{1}\else\def\a{2}\fi", r"\a", "2"),
        (r"\def\a{\alpha}\def\m#1{\a#1}", r"\m x", r"\alpha x"),
        (r"\def\d{a-b}", r"2\d", "2a-b"),
        (r"\def\d{2L}", r"\frac1\d+\frac{\d}\d+\frac12\d+\sqrt\d", r"\frac1{2L}+\frac{2L}{2L}+\frac122L+\sqrt{2L}"),
        (r"\def\b#1{\mbox{\boldmath $#1$}}", r"\b x_k", r"\boldsymbol{x}_k"),
        (r"\def\b#1{\overline{\mkern-1.5mu#1}}", r"\b x", r"\overline{ x}"),
        ("", r"\norm{x}", r"\left\lVert x\right\rVert"),
        ("", r"\ip{a}{b}\inner{c,d}", r"\left\langle a,b\right\rangle\left\langle c,d\right\rangle"),
        ("", r"\qty(a)\E", r"(a)\mathbb{E}"),
        (r"\newcommand{\E}{\mathcal{E}}\def\norm#1{|#1|_1}", r"\E\norm x", r"\mathcal{E}|x|_1"),
    ],
)
def test_expansion(seen, definitions, formula, expected):
    result = seen(f"{definitions}\n${formula}$")
    assert result.tex == [expected]
    assert not result.problems
    assert not result.formulas[0].fault


def test_an_argument_keeps_its_place_and_a_body_stands_for_the_call(seen):
    tex = seen(r"\newcommand{\sq}[1]{|#1|^2} $\sq{x - y} \le 1$").formulas[0].tex
    places = {piece: tex.span(at := tex.text.index(piece), at + len(piece)).text for piece in ("y", "^2", r"\le")}
    assert places == {"y": "y", "^2": r"\sq{x - y}", r"\le": r"\le"}


def test_a_call_ends_with_its_last_argument(seen):
    tex = seen(r"\def\h#1{[#1]}\newcommand\o[1][0]{z}$\h ab \o c$").formulas[0].tex
    assert [tex.span(at, at + 1).text for at in map(tex.text.index, "]bz")] == [r"\h a", "b", r"\o"]


def test_a_redefinition_in_an_environment_ends_with_it(seen):
    assert seen(r"\def\a{1}\begin{proof}\renewcommand\a{2}$\a$\end{proof}$\a$").tex == ["2", "1"]


@pytest.mark.parametrize(
    "source",
    [
        r"\def\be{\begin{equation}}\def\ee{\end{equation}}\be a=b \ee",
        r"\newcommand{\eq}[1]{\begin{align*}#1\end{align*}}\eq{a=b}",
        r"\newenvironment{eq}{\begin{equation}}{\end{equation}}\begin{eq}a=b\end{eq}",
        r"\renewenvironment{equation}{\small\old}{\endold}\begin{equation}a=b\end{equation}",
        r"\newcommand{\claim}{\ensuremath{a=b}} So \claim.",
        r"\newcommand{\ignore}[1]{}\ignore{$c=d$}\[a=b\]",
    ],
)
def test_macros_in_text(seen, source):
    assert seen(source).tex == ["a=b"]


@pytest.mark.parametrize("formula", [r"a = \ifodd1 b\else c\fi", r"a = \ifthenelse{\boolean{x}}{b}{c}", r"a = \norm"])
def test_what_cannot_be_expanded_is_a_fault_and_is_kept_as_written(seen, formula):
    result = seen(f"${formula}$ $c=d$")
    assert [bool(each.fault) for each in result.formulas] == [True, False]
    assert result.tex[0].startswith("a = ")


def test_directives_use_the_macros_at_their_place_or_else_later_ones(seen):
    source = "% plsgd: let $\\a$ be real\n\\def\\a{x}\n% plsgd: let $\\a$ be real\n\\def\\a{y}"
    assert seen(source).directives == ["let $y$ be real", "let $x$ be real"]
