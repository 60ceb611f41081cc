import pytest

from plsgd_sym.errors import InputError
from plsgd_sym.options import Options
from plsgd_sym.source.load import load


@pytest.mark.parametrize(
    ("name", "comment"),
    [
        *(
            ("a.tex", f"{prefix} assume $x > 0$")
            for prefix in ("% plsgd:", "%PLSGD:", "%%\tPlsgd :", "%\xa0plsgd:\xa0")
        ),
        ("a.tex", "Text. % plsgd: assume $x > 0$ % a remark"),
        ("a.txt", "% plsgd: assume $x > 0$"),
        ("a.txt", "Text. % plsgd: assume $x > 0$"),
        ("a.md", "% plsgd: assume $x > 0$"),
        ("a.md", "Text <!--PLSGD: assume $x > 0$--> more"),
        ("a.md", "<!--\nplsgd: assume\n  $x > 0$\n-->"),
        ("a.md", "> - <!--- plsgd: assume $x > 0$ --->"),
        ("a.md", "      <!-- plsgd: assume $x > 0$ -->"),
        ("a.md", "# Title <!-- plsgd: assume $x > 0$ -->"),
        ("a.md", "[//]: # (plsgd: assume $x > 0$)"),
    ],
)
def test_spellings(seen, name, comment):
    result = seen(f"{comment}\n$a=b$", name)
    assert (result.outline, result.problems) == ("[assume $x > 0$] a=b", [])


def test_several_in_one_comment(seen):
    source = "<!-- plsgd: begin\nplsgd: let $x$ be\n a vector\nassume $f$ is convex -->"
    assert seen(source, "a.md").directives == ["begin", "let $x$ be a vector", "assume $f$ is convex"]


@pytest.mark.parametrize(
    "text",
    [
        "plsgd assume $x>0$",
        "plsdg: skip",
        "pl-sgd: let $x$ be real",
        "plsgd-sym: begin",
        "plsgd; end",
        "plsgd:",
        "plgd: skip",
    ],
)
def test_a_near_miss_is_an_error(seen, text):
    for result in seen(f"% {text}\n"), seen(f"<!-- {text} -->", "a.md"):
        assert (result.directives, result.problems) == ([], [("bad-directive", "error")])


@pytest.mark.parametrize(
    "text",
    [
        "plsgd checks this file",
        "PL-SGD: the main proof",
        "TODO: assume $x>0$",
        "% plsgd: skip",
        "SGD: let $x$ be random",
    ],
)
def test_other_comments_are_left_alone(seen, text):
    result = seen(f"% {text}\n")
    assert (result.directives, result.problems) == ([], [])


@pytest.mark.parametrize(("name", "form"), [("a.tex", "% plsgd: {}\n"), ("a.md", "<!-- plsgd: {} -->\n")])
def test_inside_a_display(seen, name, form):
    assume, end, last = (form.format(text) for text in ("assume $p$", "end", "assume $q$"))
    result = seen(f"$$a {assume} = b {end} = c$$\n\n$$d {last}$$", name)
    assert result.outline.replace(" ", "") == "[assume$p$]a=b=c[end]d[assume$q$]"


DOCUMENT = r"""\def\m{\mu}$a$ $b$
\begin{lemma}\label{lem:x}
\begin{align}\label{eq:let}
c \\
d
\end{align}
\end{lemma}
\input{part}
$g$
"""


@pytest.mark.parametrize(
    ("line", "before"),
    [
        ("skip", "a"),
        ("at 1: skip", "a"),
        ("at 1:16: skip", "b"),
        ("At line 2:skip  # why", "{lemma("),
        ("at lem:x: skip", r"\label"),
        ("at eq:let: skip", r"\label"),
        ("at 5: skip", r"\label"),
        ("at 5: resume", ")}"),
        ("at 7: skip", ")}"),
        ("at 8: skip", "e"),
        ("at part.tex:2: skip", "f"),
        ("at part:2:1: skip", "f"),
        ("% plsgd: at 9: skip", "g"),
    ],
)
def test_places_in_a_context_file(seen, project, line, before):
    result = seen(
        load(project({"a.tex": DOCUMENT, "part.tex": "$e$\n$f$", "a.plsgd": f"# a comment\r\n\r\n{line}\r\n"}))
    )
    assert result.outline.split("] ")[1].startswith(before)
    assert not result.problems


def test_context_directives_go_by_place_then_by_order_and_have_macros(seen, project):
    path = project({"a.tex": DOCUMENT, "part.tex": "", "a.plsgd": "at 10: end\nat 1: try $\\m$\nat 1: skip\nbegin"})
    assert seen(load(path)).directives == ["begin", r"try $\mu$", "skip", "end"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("at 99: skip", "no line 99"),
        ("at eq:lett: skip", "did you mean `eq:let`"),
        ("at 3 skip", "expected"),
        ("at 3:", "expected"),
    ],
)
def test_a_bad_place_is_an_error_in_the_context_file(project, line, message):
    [problem] = load(project({"a.tex": DOCUMENT, "part.tex": "", "a.plsgd": f"\n{line}"})).problems
    assert (problem.severity, problem.span.line, problem.span.file.path[-7:]) == ("error", 2, "a.plsgd")
    assert message in problem.message


def test_a_named_context_replaces_the_one_beside(seen, project):
    path = project({"a.tex": "$a$", "a.plsgd": "skip", "b.plsgd": "begin"})
    assert seen(load(path, Options(context=path.with_name("b.plsgd")))).directives == ["begin"]
    with pytest.raises(InputError, match="no such file"):
        load(path, Options(context=path.with_name("c.plsgd")))


@pytest.mark.parametrize(
    "files", [{"a.md": "$\\m$", "a.plsgd": "macros my defs.sty"}, {"a.tex": "% plsgd: Macros my defs.\n$\\m$"}]
)
def test_the_macros_directive(seen, project, files):
    result = seen(load(project({**files, "my defs.sty": r"\def\m{\mu} $x=y$"})))
    assert (result.outline, result.problems) == (r"\mu", [])
