def test_a_theorems_hypotheses_hold_through_its_proof_and_no_further(draft):
    drafted = draft(r"""
        \begin{lemma} Let $h$ be convex. Then $h(u) \le h(v)$. \end{lemma}
        \begin{proof} \[ h(u) \le h(v) + 1 \] \end{proof}
        \begin{lemma} We have $h(u) \le h(v) + 2$. \end{lemma}
    """)
    assert drafted.at(1) == drafted.at(2) == ["h is convex"]
    assert drafted.at(3) == []


def test_a_proof_far_from_its_theorem_gets_that_theorems_hypotheses(draft):
    drafted = draft(r"""
        \begin{theorem}\label{main} Let $h$ be convex. Then $h(u) \le h(v)$. \end{theorem}
        \begin{lemma} Let $h$ be bounded below. Then $h(u) \le 2$. \end{lemma}
        \section{Appendix}
        \begin{proof}[Proof of Theorem~\ref{main}] \[ h(u) \le h(v) + 1 \] \end{proof}
    """)
    assert drafted.at(4) == ["h is convex"]


def test_a_corollary_goes_on_from_its_theorem(draft):
    drafted = draft(r"""
        \begin{theorem} Let $h$ be convex. Then $h(u) \le h(v)$. \end{theorem}
        \begin{corollary} We have $h(u) \le h(v) + 1$. \end{corollary}
    """)
    assert drafted.at(2) == ["h is convex"]


def test_an_assumption_block_holds_for_later_theorems(draft):
    drafted = draft(r"""
        \begin{assumption} $\|\nabla h(u)\| \le B$ for all $u$. \end{assumption}
        \section{Results}
        \begin{theorem} \[ h(v) - h(w) \le B\|v - w\| \] \end{theorem}
    """)
    assert "‖∇h(u)‖ ≤ B for all u" in drafted.at(3)


def test_a_class_follows_its_constant_into_later_sections(draft):
    drafted = draft(r"""
        \section{One} Let $h$ be $\rho$-strongly convex. So $h(u) \ge h^*$.
        \section{Two} \[ h(u) \ge h(v) \]
        \section{Three} \[ h(u) \ge h(v) + \rho \]
    """)
    assert [drafted.at(line).mention("strongly") for line in (1, 2, 3)] == [True, False, True]


def test_a_section_on_nonconvex_functions_ends_convexity(draft):
    drafted = draft(r"""
        Let $h$ be convex. So $h(u) \ge h(v)$.
        \section{The non-convex case} \[ h(u) \ge h(v) \]
    """)
    assert (drafted.at(1), drafted.at(2)) == (["h is convex"], [])


def test_each_section_has_its_own_update_rule(draft):
    drafted = draft(r"""
        \section{Plain} \[ w_{n+1} = w_n - \nabla h(w_n) \]
        So \[ h(w_{n+1}) \le h(w_n) \]
        \section{Timid} \[ w_{n+1} = w_n - \nabla h(w_n)/2 \]
        So \[ h(w_{n+1}) \le h(w_n) \]
    """)
    assert (drafted.at(2), drafted.at(4)) == (
        ["w_{n+1} = w_n − ∇h(w_n) for all n"],
        ["w_{n+1} = w_n − ∇h(w_n)/2 for all n"],
    )


def test_what_a_result_needs_may_be_stated_after_it(draft):
    drafted = draft(r"""
        We will show \[ h(w_{n+1}) \le h(w_n) - \|\nabla h(w_n)\|^2/(2K). \]
        \section{Details}
        Let $h$ be $K$-smooth and $w_{n+1} = w_n - \nabla h(w_n)/K$.
    """)
    assert "h is K-smooth" in drafted.at(1)
    assert "w_{n+1} =" in drafted.at(1)


def test_a_letter_for_any_point_is_free_again_after_its_display(draft):
    drafted = draft(r"""
        Always $h(u) \le h(v) + 1$. Choose $u = v - \nabla h(v)$. Then
        \[ h(u) \le h(v). \]
        Next, \[ h(u) \le h(v) + 2. \]
    """)
    assert (drafted.at(2), drafted.at(3)) == (["u = v − ∇h(v)"], [])


def test_an_example_of_an_objective_does_not_define_it_for_good(draft):
    drafted = draft(r"""
        Think of $h(w) = \|w\|^2$. Now let $h$ be convex. Then
        \[ h(u) \ge h(v) + \nabla h(v)^T (u - v) - 1 \]
    """)
    assert drafted.at(2) == ["h is convex"]


def test_markdown_theorems_are_scopes_too(draft):
    text = r"""
        **Lemma.** Let $h$ be convex. Then $h(u) \le h(v)$.

        **Proof.** We get $h(u) \le h(v) + 1$. ∎

        **Lemma.** We have $h(u) \le h(v) + 2$.
    """
    drafted = draft(text, "notes.md")
    assert (drafted.at(3), drafted.at(5)) == (["h is convex"], [])


def test_a_case_in_which_a_constant_vanishes_is_not_the_setting_of_the_whole_proof(draft):
    text = r"""
        \begin{theorem} If $\mu = 0$, then $a \le b$. \end{theorem}
        \begin{proof} \[ a + \mu c \le b \] \end{proof}
    """
    assert not draft(text).at()
