import json

import pytest

from plsgd_sym.errors import InputError


@pytest.mark.parametrize(
    ("source", "display"),
    [
        ("So $a=b$.", False),
        ("So $ a=b $.", False),
        ("So $a=\nb$.", False),
        ("So $$a=b$$ holds.", False),
        ("So $`a=b`$.", False),
        (r"So \(a=b\).", False),
        (r"So \\(a=b\\).", False),
        ("So {math}`a=b`.", False),
        ("| x | $a=b$ |", False),
        ("$$a=b$$", True),
        ("So\n$$\na\n=\nb\n$$\nholds", True),
        ("$$\n\na=b\n\n$$", True),
        (r"\[a=b\]", True),
        ("\\begin{align}\na=b\n\\end{align}", True),
        ("> $$ \\begin{align}\n> a=b\n\\end{align} $$", True),
        ("> [!NOTE]\n> > $$\n> > a=b\n> > $$", True),
        ("1. So\n\n    $$\n    a=b\n    $$", True),
        ("- So\n    - and\n\n        $$a=b$$", True),
        ("!!! note\n\n    $$a=b$$", True),
        ("<details>\n\n    $$a=b$$\n</details>", True),
        ("```math\na=b\n```", True),
        ("```{math}\n:label: x\na=b\n```", True),
        ("````{note}\n```\n$c=d$\n```\n$$a=b$$\n````", True),
        ("::: {.callout-note}\n$$a=b$$\n:::", True),
        ("@@important\n$$a=b$$\n@@", True),
        ("```{=latex}\n\\[a=b\\]\n```", True),
    ],
)
def test_formulas(seen, source, display):
    result = seen(f"Before.\n\n{source}\n\nAfter.", "a.md")
    assert (result.packed, result.formulas[0].display, result.problems) == (["a=b"], display, [])
    tex = result.formulas[0].tex
    assert [tex.span(at, at + 1).text for at in map(tex.text.index, "a=b")] == list("a=b")


@pytest.mark.parametrize(
    "hidden",
    [
        "`$c=d$` and `` ` $c=d$ ``",
        "```python\nx = '$c=d$'\n\n<!-- plsgd: skip -->\n```",
        "```{r, echo=FALSE}\nd$x = d$y\n```",
        "```{code-cell} ipython3\n$c=d$\n```",
        "~~~\n$c=d$\n~~~",
        "- item\n\n  ```\n  $c=d$\n  ```",
        "> ```\n> $c=d$\n> ```",
        "Text\n\n    $c=d$\n    $e=f$",
        "<!-- $c=d$\n\n$e=f$ -->",
        "<pre>$c=d$</pre> <script>a = $('x'); b = $('y')</script>",
        "{% comment %}$c=d$\n\n{% endcomment %}",
        "---\ntitle: T\nx: $c=d$\n---",
        r"It costs $5, or $10.50 or \$3 \[1\].",
        "[link](http://a.b/$c=d$)",
    ],
)
def test_what_is_not_mathematics_is_no_formula(seen, hidden):
    result = seen(f"{hidden}\n\nSo $a=b$", "a.Rmd")
    assert (result.outline, result.problems) == ("a=b", [])


@pytest.mark.parametrize(
    ("source", "tex"),
    [
        ("$$\na\n> b\n- c\n$$", "a > b - c"),
        ("> $$\n> a\n> > b\n> $$", "a > b"),
        ("$$\\begin{aligned} a \\\\\\\n b \\\\\\\\ c \\\\\\le d\\end{aligned}$$", r"a \\ b \\ c \\\le d"),
        (r"$x\_k &lt; \\|x^\*\\|$", r"x_k < \|x^*\|"),
        (r"\\(\\alpha \\le 1\\)", r"\alpha \le 1"),
        (r"$$a \le b \\ab \le c$$", r"a \le b \\ab \le c"),
        (r"$$a = b \\ab = c$$", r"a = b \\ab = c"),
        (r"$a \text{ if $b$}$", r"a \text{ if $b$}"),
        ("```{math}\na = b\n\nc = d\n```", r"a = b \\ c = d"),
        ("For $5 we get $2 L$.", "2 L"),
        ("$$\\newcommand{\\m}{\\mu}$$\n$\\m$", r"\mu"),
        ("\\newcommand{\\m}{\n\\mu}\n$\\m$", r"\mu"),
        ("---\nheader-includes:\n - \\def\\m{\\mu}\n---\n$\\m$", r"\mu"),
    ],
)
def test_text_of_formulas(seen, source, tex):
    assert seen(source, "a.md").tex == [tex]


def test_plain_text_has_no_indented_code(seen):
    assert seen("We get 5% of\n\n    $a=b$\n\n\\begin{aligned}c&=d\\end{aligned}", "a.txt").tex == ["a=b", "c&=d"]


@pytest.mark.parametrize(
    ("labelled", "citation", "label"),
    [
        ("$$a$$ {#eq-x}", "@eq-x", "eq-x"),
        ("$$\na\n$$ (x)", "{eq}`x`", "x"),
        ("$$a$$\n:eqlabel:`x`", ":eqref:`x`", "x"),
        ("```{math}\n:label: x\na\n```", r"$\eqref{x}$", "x"),
        (r"\begin{equation}a (\#eq:x)\end{equation}", r"\@ref(eq:x)", "eq:x"),
        (r"$$a \tag{1}$$", "(1)", "1"),
    ],
)
def test_labels_and_citations(seen, labelled, citation, label):
    first, second = seen(f"{labelled}\n\nDone. By {citation}, $b$.", "a.qmd").formulas
    assert (first.labels, second.cites) == ((label,), (label,))


@pytest.mark.parametrize(
    ("source", "outline"),
    [
        ("**Lemma 2 (descent).** If\n\n$$a$$\n\nthen $b$.\n\nSo $c$.", "lemma( a b ) c"),
        ("Fact. $a$.\n\n*Proof.* $b$\n\nThen $c$. ∎\n\n$d$", "fact( a ) proof( b c ) d"),
        ("Proof\n\nSo $a$\n\n# Next\n$b$", "proof( a ) b"),
        ("Lemma 2 shows $a$.\n\n**Note.** $b$", "a b"),
        ("```{prf:theorem} Rate\n:label: t\n$a$\n```\n$b$", "theorem( a ) b"),
        ("```{admonition} Definition: *smooth*\n:class: x\n$a$\n```", "definition( a )"),
        ("::: {#thm-x}\n## Rate\n$a$\n:::\n::: {.proof}\n$b$\n:::", "theorem( a ) proof( b )"),
        ("::: {.theorem #x name='Rate'}\n$a$\n:::", "theorem( a )"),
        ('!!! note "Lemma 1"\n    $a$\n\n$b$', "lemma( a ) b"),
        ("\\begin{lemma}[Rate]\n$a$ \\end{lemma}\n$b$", "lemma( a ) b"),
    ],
)
def test_blocks_have_no_scope(seen, source, outline):
    assert seen(source, "a.md").outline == outline


def test_headings_and_prose(seen):
    result = seen("# The *rate* {#r}\nLet **$f$** be [_convex_](u) &amp;\n$L$-smooth.\n- one\n\nPart\n----\n", "a.md")
    assert (result.headings, result.document.title) == ([(1, "The rate"), (2, "Part")], "The rate")
    assert result.prose.strip() == "Let § be convex & §-smooth.\n\none"


def test_notebook_positions_are_those_of_its_json(seen):
    cells = [
        {"cell_type": "code", "source": ["'$c=d$'"], "outputs": [{"text": ['"source": $c=d$']}]},
        {"source": ["<!-- plsgd: skip -->\n", "😀 $$a\n", "\\le γ$$"], "cell_type": "markdown"},
        {"cell_type": "markdown", "source": "$e$"},
    ]
    text = json.dumps({"cells": cells}, indent=1)
    result = seen(text, "a.ipynb")
    assert result.outline == r"[skip] a \le γ e"
    sign = result.formulas[0].tex.span(2, 5)
    assert text.split("\n")[sign.line - 1][sign.column - 1 :] == r'\\le \u03b3$$"'


@pytest.mark.parametrize(
    "text", ["", "{", "[]", '{"cells": [1]}', '{"cells": [{"cell_type": "markdown", "source": 1}]}', "[" * 10**5]
)
def test_a_broken_notebook_is_refused(seen, text):
    with pytest.raises(InputError, match=r"a\.ipynb"):
        seen(text, "a.ipynb")


@pytest.mark.parametrize(
    "source", ["$$a = b\n\n$$c = d$$", "$$\na = b\n\n$$\nc = d\n$$", "So $$a = b and we get $$c = d$$ here."]
)
def test_an_unclosed_display_does_not_take_the_next_one(seen, source):
    assert [(bool(each.fault), each.tex.text[:5]) for each in seen(source, "a.md").formulas] == [
        (True, "a = b"),
        (False, "c = d"),
    ]


def test_formulas_that_touch_and_code_in_three_backticks(seen):
    assert seen("```$x$```\n$a$$b$ and $$c$$", "a.md").tex == ["a", "b", "c"]
