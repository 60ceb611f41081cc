import pytest


@pytest.mark.parametrize(
    ("source", "display", "environment"),
    [
        ("$a=b$", False, ""),
        (r"\(a=b\)", False, ""),
        ("$$ a=b $$", True, ""),
        ("\\[\n a=b\n\\]", True, ""),
        (r"\begin{math}a=b\end{math}", False, "math"),
        (r"\begin{alignat*}{2}a=b\end{alignat*}", True, "alignat*"),
        (r"\begin{IEEEeqnarray}{rCl}a=b\end{IEEEeqnarray}", True, "IEEEeqnarray"),
        (r"\begin{empheq}[box=\fbox]{align}a=b\end{empheq}", True, "empheq"),
        (r"\[\begin{aligned}[t] a=b \end{aligned}\]", True, "aligned"),
        (r"\begin{subequations}\begin{gather}a=b\end{gather}\end{subequations}", True, "gather"),
        *(
            (rf"\begin{{{name}}}a=b\end{{{name}}}", True, name)
            for name in ("equation", "eqnarray*", "multline", "aligned")
        ),
    ],
)
def test_delimiters(seen, source, display, environment):
    [formula] = seen(f"Text {source} text").formulas
    assert (formula.tex.text, formula.display, formula.environment) == ("a=b", display, environment)
    assert formula.tex.span(1, 2).text == "="
    assert formula.span.text in source


@pytest.mark.parametrize(
    "hidden",
    [
        "% $c=d$\n",
        r"\verb|$c=d$| \verb+%+ \lstinline{$c=d$} \url{a%20$c=d$}",
        r"\begin{verbatim}$c=d$ % plsgd: skip" "\n" r"\end{verbatim}",
        r"\begin{lstlisting}[language=TeX] $ { \end{lstlisting}",
        r"\begin{comment}$c=d$\end{comment}",
        r"\excludecomment{old}\begin{old}$c=d$\end{old}",
        r"\iffalse $c=d \iff e$ \ifx\a\b \else $c=d$ \fi $c=d$ \fi",
        r"\if0 $c=d$ \fi",
        r"\iftrue\else $c=d$ \fi",
        r"\begin{tikzpicture}\node at ($(a)+(b)$) {$c=d$};\end{tikzpicture}",
        r"\todo[inline]{is $c=d$?}",
        r"It costs \$5, or 3\% of \$9.",
        r"\begin{tabular}{>{$}c<{$}}\end{tabular}",
    ],
)
def test_what_is_not_mathematics_is_no_formula(seen, hidden):
    result = seen(f"{hidden} $a=b$")
    assert (result.outline, result.problems) == ("a=b", [])


def test_only_the_body_is_read(seen):
    source = (
        "\\documentclass{article}\\title{On $f$}\\foo{$c=d$}\n% plsgd: skip\n\\begin{document}$a=b$\\end{document}$e=f$"
    )
    result = seen(source)
    assert (result.outline, result.document.title) == ("[skip] a=b", "On $f$")


def test_a_commented_document_environment_hides_nothing(seen):
    assert seen("\\documentclass{article}\n%\\begin{document}\n$a=b$").tex == ["a=b"]


def test_both_branches_of_an_unknown_conditional_are_read(seen):
    assert seen(r"\ifdraft $a=b$ \endinput \else $c=d$ \fi").tex == ["a=b", "c=d"]


def test_comments_and_text_inside_a_formula(seen):
    result = seen("$a % not $ this\n = b \\text{ if $x>0$}$$c$")
    assert result.packed == [r"a=b\text{if$x>0$}", "c"]


@pytest.mark.parametrize("name", ["document.tex", "document.md"])
@pytest.mark.parametrize(
    ("paragraph", "sound"),
    [
        ("We have $a = b and so $c = d$ as well as $e = f$.", ["c = d", "e = f"]),
        ("We have $a = b$ and so $c = d as well as $e = f$.", ["a = b", "e = f"]),
        ("We have $a = b$ and so $c = d$ as well as $e = f.", ["a = b", "c = d"]),
        ("We have $$a = b and so on.", []),
        (r"We have \begin{align} a = b and so on.", []),
    ],
)
def test_an_unclosed_formula_costs_only_itself(seen, name, paragraph, sound):
    result = seen(f"{paragraph}\n\nAfter all that comes $$x = y$$", name)
    assert [formula.tex.text for formula in result.formulas if not formula.fault] == [*sound, "x = y"]
    assert sum("never closed" in formula.fault for formula in result.formulas) == 1
    assert [code for code, _ in result.problems] == ["unbalanced"]


def test_an_unclosed_brace_stays_in_its_formula(seen):
    assert seen(r"$\frac{a}{b = c$ and $x = y$").tex == [r"\frac{a}{b = c", "x = y"]


def test_an_unclosed_display_ends_with_its_proof(seen):
    assert seen(r"\begin{proof}\[ a = b \end{proof} $c$").outline == "proof( a = b ) c"


def test_a_blank_line_in_a_display(seen):
    assert seen("\\begin{align}a &= b \\\\\n\n&= c\\end{align}").packed == [r"a&=b\\&=c"]


@pytest.mark.parametrize("source", [r"\iffalse $a$", r"\begin{comment} $a$", r"\begin{tikzpicture} $a$"])
def test_text_is_never_swallowed_in_silence(seen, source):
    [problem] = seen(source).document.problems
    assert "what follows it is not read" in problem.message


def test_beamer(seen):
    result = seen(
        r"\begin{frame}[t]{Rate}\begin{block}<2->{Descent lemma}\begin{itemize}\item<3-> So\pause"
        r"\[ \only<1>{x}\only<2->{y} \uncover<2->{= \alert<3>{b}} \onslide<3->{\le c} \alt<2>{+1}{+?}\]"
        r"\end{itemize}\end{block}\end{frame}"
    )
    assert (result.headings, result.begins[0].kind, result.packed) == ([(5, "Rate")], "lemma", [r"y=b\lec+1"])
    assert result.prose.split() == ["So§"]


def test_prose_has_no_markup_and_knows_its_place(seen):
    result = seen(
        "\\section*{On \\emph{PL}}Let~$f$ be \\textbf{Polyak--{\\L}ojasiewicz}\\cite[p.~3]{k}\n%c\nd\\'ej\\`a.\n\nNext"
    )
    assert result.headings == [(1, "On PL")]
    assert result.prose == "Let § be Polyak--Łojasiewicz déjà.\n\nNext"
    mapped = result.document.items[-1].mapped
    assert mapped.span(len(mapped.text) - 4, len(mapped.text)).line == 5


def test_labels_and_citations(seen):
    result = seen(
        r"\newcommand{\eq}[1]{\hyperref[eq:#1]{(\ref*{eq:#1})}}"
        r"See \ref{old}. By \eq{a} and Eq. \cref{b, c}, \begin{align}\label{eq:d} x \overset{\eqref{e}}{=} y \tag{7}"
        r"\end{align} where we used \eqref{f}. Then by \eqref{g}, $z$."
    )
    assert result.formulas[0].labels == ("eq:d", "7")
    assert [set(formula.cites) for formula in result.formulas] == [{"eq:a", "b", "c", "e", "f"}, {"g"}]


def test_hyphens_in_a_title_make_dashes(seen):
    assert seen(r"\title{Cauchy--Schwarz --- a-b $a--b$}").document.title == "Cauchy–Schwarz — a-b $a--b$"
