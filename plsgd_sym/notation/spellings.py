"""The many ways to type one thing, in TeX and in Unicode."""

from plsgd_sym.notation.tokens import Kind
from plsgd_sym.terms.names import ACCENTS, FONTS, GREEK


def _table(entries: dict[str, str]) -> dict[str, str]:
    return {spelling: meaning for meaning, spellings in entries.items() for spelling in spellings.split()}


def _commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


ORDERS = ("=", "<=", "<", ">=", ">", "!=")
MATRIX_ORDERS = {"⪯": "<=", "⪰": ">=", "≺": "<", "≻": ">"}
# Relations that are not always claims.
UNCLAIMED = ("!=", "in", "to", "a relation between sets")
IDENTITIES = ("I", r"\mathrm{Id}", r"\mathrm{I}", r"\mathbf{I}", r"\boldsymbol{I}")
DEFINING = (":=", "=:", "←")

_BY_KIND = {
    Kind.RELATION: {
        "=": r"= == \equiv ≡ ＝",
        ":=": r":= \coloneqq \coloneq \colonequals \triangleq \doteq \defeq \eqdef ≔ ≜ ≝ ≐",
        "=:": r"=: \eqqcolon \eqcolon ≕",
        "<=": r"<= \le \leq \leqslant \leqq ≤ ⩽ ≦",
        ">=": r">= \ge \geq \geqslant \geqq ≥ ⩾ ≧",
        "<": r"< \lt",
        ">": r"> \gt",
        "!=": r"\ne \neq ≠",
        "sim": r"\sim ∼",
        "in": r"\in ∈",
        "to": r"\to \rightarrow \longrightarrow \mapsto \longmapsto \downarrow \uparrow \searrow \nearrow → ↦ ⟶",
        "a relation between sets": r"\subset \subseteq \supset \supseteq \subsetneq \notin \ni ⊂ ⊆ ⊃ ⊇ ∉ ∋",
        "an approximation": r"\approx \simeq \cong \asymp \propto \lesssim \gtrsim \lessapprox \gtrapprox \ll \gg "
        "≈ ≃ ≅ ≍ ∝ ≲ ≳ ≪ ≫",
        "⪯": r"\preceq \preccurlyeq ⪯ ≼",
        "⪰": r"\succeq \succcurlyeq ⪰ ≽",
        "≺": r"\prec ≺",
        "≻": r"\succ ≻",
        "←": r"\leftarrow \gets \longleftarrow ←",
        "a negated relation": r"\nleq \ngeq \nless \ngtr ≰ ≱",
    },
    Kind.OPERATOR: {
        "+": "+",
        "-": "- − – ‐ ‑ —",
        "*": r"* \ast \star ∗ ⋆ ★",
        "cdot": r"\cdot \cdotp \times \bullet · ⋅ × ∙",
        "/": r"/ \div \slash ÷ ∕ ⁄",
        "a choice of sign": r"\pm \mp ± ∓",
        "an operation on sets": r"\cup \cap \setminus \backslash \oplus ∪ ∩",
        "a composition": r"\circ ∘",
        "a product of arrays": r"\otimes \odot \oslash ⊗ ⊙",
        "a logical or lattice operation": r"\wedge \vee \lor \neg \perp \bot ∧ ∨ ⊥",
        "a remainder": r"\mod \bmod \pmod",
        "a binomial coefficient": r"\choose \atop",
        "a factorial": "!",
        "a percentage": r"\%",
        "top": r"\top \intercal ⊤ ᵀ",
        "prime": r"\prime",
        "over": r"\over",
        "\\dagger": r"\dagger \dag †",
        "\\sharp": r"\sharp \# ♯",
    },
    Kind.WORD: {
        "sum": r"\sum ∑",
        "prod": r"\prod ∏",
        "nabla": r"\nabla \triangledown \bigtriangledown ∇",
        "partial": r"\partial ∂",
        "E": r"\E",
        "log": r"\log \ln",
        **{word: f"\\{word}" for word in ("min", "max", "inf", "exp", "prox", "proj")},
        "a supremum": r"\sup",
        "a limit": r"\lim \limsup \liminf \varlimsup \varliminf",
        "an integral": r"\int \iint \iiint \oint ∫",
        **{word: f"\\{word}" for word in ("arg", "argmin", "argmax")},
        "a probability": r"\Pr",
        "an operation on sets": r"\bigcup \bigcap \bigoplus \bigotimes",
        "a special function": r"\sin \cos \tan \cot \sinh \cosh \tanh \arctan \arcsin \arccos \lg \gcd \deg",
        "trace": r"\tr \Tr",
        "a function of a matrix": r"\det \dim \ker \rank",
    },
    Kind.OPAQUE: {
        "dots": r"... \dots \ldots \cdots \dotsc \dotsb \dotsm \dotso \vdots \ddots \hdots … ⋯",
        "infinity": r"\infty ∞",
        "a set": r"\emptyset \varnothing ∅",
    },
    Kind.OPEN: {
        "(": r"( \lparen",
        "[": r"[ \lbrack",
        "{": r"\{ \lbrace",
        "<": r"\langle ⟨ 〈 〈",
        "floor": r"\lfloor \lceil \llbracket ⌊ ⌈",
    },
    Kind.CLOSE: {
        "(": r") \rparen",
        "[": r"] \rbrack",
        "{": r"\} \rbrace",
        "<": r"\rangle ⟩ 〉 〉",
        "floor": r"\rfloor \rceil \rrbracket ⌋ ⌉",
    },
    Kind.BAR: {"|": r"| \vert \lvert \rvert \mid ∣", "‖": r"\| \Vert \lVert \rVert \parallel ‖ ∥"},
    Kind.COMMA: {",": ",", ";": ";"},
    Kind.COLON: {":": r": \colon \vcentcolon \ordinarycolon"},
    Kind.PERIOD: {".": r". ?"},
    Kind.ROW: {"": r"\\ \cr \newline"},
    Kind.GAP: {"&": "&", "quad": r"\quad \qquad \hfill \enspace"},
    Kind.AND: {"": r"\land \& \therefore"},
    Kind.COMMENT: {"": r"\because \eqno \leqno"},
    Kind.GUARD: {"all": r"\forall ∀"},
    Kind.HEDGE: {
        "a statement of existence": r"\exists \nexists ∃",
        "an implication to the left": r"\Leftarrow \Longleftarrow \impliedby ⇐ ⟸",
    },
    Kind.IMPLIES: {"": r"=> \implies \Rightarrow \Longrightarrow \leadsto \rightsquigarrow ⇒ ⟹"},
    Kind.IFF: {"": r"<=> \iff \Leftrightarrow \Longleftrightarrow ⇔ ⟺"},
}
TOKENS = {
    spelling: (kind, meaning) for kind, entries in _BY_KIND.items() for spelling, meaning in _table(entries).items()
}

LETTERS = (
    {f"\\{name}": f"\\{name}" for name in GREEK}
    | {character: f"\\{name}" for name, character in GREEK.items()}
    | {"µ": r"\mu", "∆": r"\Delta", r"\varDelta": r"\Delta", r"\varPhi": r"\Phi", r"\varPsi": r"\Psi"}
    | {r"\triangle": r"\Delta", r"\bigtriangleup": r"\Delta"}
)
# Macros that web pages often take from their renderer's settings.
BLACKBOARD = {r"\R": "R", r"\N": "N", r"\Z": "Z"}

WRAPPERS = {f"\\{name}": name for name in (*ACCENTS, *FONTS)} | _table(
    {
        "bar": r"\overline \widebar \Bar",
        "tilde": r"\widetilde \Tilde",
        "hat": r"\widehat \Hat",
        "check": r"\widecheck",
        "vec": r"\overrightarrow \Vec",
        "boldsymbol": r"\bm \pmb \symbf \mathbfit",
        "mathbf": r"\bold",
        "mathcal": r"\mathscr",
        "mathbb": r"\Bbb \mathds \mathbbm",
        "mathrm": r"\operatorname \operatornamewithlimits \mathup",
        "mathit": r"\mathit \mathnormal",
    }
)
# These act on the rest of their group.
FONT_SWITCHES = {r"\bf": "mathbf", r"\rm": "mathrm", r"\cal": "mathcal", r"\sf": "mathsf", r"\it": "mathit"}

# Words for a quantity that may be another at each place.
UNSPECIFIED = frozenset({"const", "constant", "cst", "cte", "poly", "polylog"})
NAMED_OPERATORS = _table(
    {
        **{word: word for word in ("min", "max", "inf", "exp", "prox", "arg", "argmin", "argmax")},
        "log": "log ln",
        "proj": "proj",
        "nabla": "grad",
        "Unif": "unif uniform",
        "a supremum": "sup",
        "a probability": "pr prob",
        "a variance": "var cov",
        "a distance to a set": "dist",
        "a diameter": "diam",
        "a set": "dom epi span conv int ri relint range null ker im supp",
        "trace": "tr trace",
        "a function of a matrix": "det rank diag dim",
        "sign": "sign sgn",
        "a special function": "clip softmax relu",
        "an optimisation problem": "minimize minimise maximize maximise",
    }
)

SPACES = frozenset(["~", "\\ ", "\\\n", "\\\r", "\\\t", "\\", r"\,", r"\;", r"\:", r"\>"]) | _commands(
    "space thinspace medspace thickspace nobreakspace"
)
IGNORED = frozenset([r"\!", r"\/", r"\-", "$", "\u200b", "\u2061", "\u2062", "\ufeff"]) | _commands(
    """displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag qedhere qed square
    blacksquare Box checkmark allowbreak displaybreak nobreak relax strut mathstrut hline pause protect xspace
    negthinspace negmedspace negthickspace small footnotesize scriptsize normalsize tiny large Large boldmath
    mathop mathrel mathbin mathord mathopen mathclose mathinner ensuremath boxed smash mathclap mathllap mathrlap
    lefteqn shoveleft shoveright cancel bcancel xcancel alert cramped numberthis theequation"""
)
# Each is dropped with one argument.
IGNORED_WITH_ARGUMENT = _commands(
    "label phantom hphantom vphantom color vspace mspace footnote marginpar colorbox textcolor "
    "stepcounter refstepcounter"
)
# How many arguments are dropped. What follows them is read as if it stood alone.
BOXES = {r"\addtocounter": 2, r"\setcounter": 2, r"\resizebox": 2, r"\scalebox": 1, r"\raisebox": 1}
IGNORED_WITH_MEASURE = _commands("kern mkern hskip mskip bbox MoveEqLeft")
# The argument of each only changes its look.
WITH_ARGUMENT = {
    r"\hspace": (Kind.GAP, "quad"),
    r"\vdotswithin": (Kind.OPAQUE, "dots"),
    r"\xrightarrow": (Kind.RELATION, "to"),
    r"\xlongequal": (Kind.RELATION, "="),
}
# With limits under them, these letters stand for the operators that they resemble.
LETTER_OPERATORS = {r"\Sigma": "sum", r"\Pi": "prod"}
SIZES = _commands("left right middle mleft mright") | frozenset(
    f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")
)
FRACTIONS = _commands("frac dfrac tfrac cfrac nicefrac sfrac")
BINOMIALS = _commands("binom dbinom tbinom")
TEXTS = _commands("text textrm textnormal textup textit textbf textsf texttt textsc emph mbox hbox")
REMARKS = _commands("tag intertext shortintertext eqref ref cref Cref autoref cite")
ALIGNMENTS = frozenset(
    ["aligned", "align", "split", "gathered", "gather", "multline", "multlined", "equation", "eqnarray", "flalign"]
)
# These take a column count or specification.
TABLES = frozenset(["array", "alignat", "alignedat", "IEEEeqnarray"])

SUPERSCRIPTS = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿᵏᵗⁱʲ⁽⁾", "0123456789+-nktij()", strict=True)) | {"ᵀ": "ᵀ"}
SUBSCRIPTS = dict(zip("₀₁₂₃₄₅₆₇₈₉₊₋ₙₖₜᵢⱼₘₛ", "0123456789+-nktijms", strict=True))
