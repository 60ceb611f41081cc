"""Turns the certificate of one step into lines of the script."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext

from plsgd_sym.kernel import ProofStep, Theorem, Workspace, oriented
from plsgd_sym.render.script import signs
from plsgd_sym.render.script.axioms import insist_on_known, words_for
from plsgd_sym.render.script.code import RANGES, Python, Unsupported, as_range
from plsgd_sym.render.script.layout import Comment, Line, ScriptCall, Words
from plsgd_sym.render.script.places import Citable, ProofPlace, core_of, is_inline, steps_in
from plsgd_sym.render.script.sheet import Sheet
from plsgd_sym.render.script.unfoldings import Unfoldings
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import relation
from plsgd_sym.terms.hypotheses import Definition, Hypothesis
from plsgd_sym.terms.phrases import in_words
from plsgd_sym.terms.printer import plain
from plsgd_sym.terms.tree import Expr, Forall, Implies, Prop, Rel
from plsgd_sym.terms.walk import free, replaced, symbol, symbols


class Transcript:
    def __init__(self, theorem: Theorem, python: Python, citable: Citable) -> None:
        self._theorem, self._python, self._citable, self._sheet = theorem, python, citable, Sheet()
        self._unfoldings = Unfoldings(self._sheet, python, citable, self._prove)

    def lines(self) -> list[Line]:
        theorem, top = self._theorem, ProofPlace.top_of(self._theorem)
        factors = {key: found for x in (theorem, *theorem.lemmas) for key, found in x.notes.factors.items()}
        with Workspace(lambda polynomial: factors.get(polynomial, ())).active():
            # An earlier line goes before a definition, so the equations of the theorem inside come first.
            if theorem.proof and is_inline(theorem.proof, self._citable.steps):
                self._unfoldings.write(top.inside(theorem.proof))
            self._unfoldings.write(top)
            self._unfold_for_cases(theorem)
            self._signs_at(top)
            self._prove(top, theorem.statement, theorem.proof)
        return self._sheet.finished()

    def _unfold_for_cases(self, theorem: Theorem) -> None:
        """A case may be a theorem of its own, but equations are substituted throughout the step."""
        for step in (x for x in steps_in(theorem.proof) if x is not theorem.proof and x.rule == "lemma"):
            inner = step.args[0]
            if is_inline(step, self._citable.steps) and getattr(theorem.proof, "rule", "") != "lemma":
                if any(isinstance(x, Definition) and x not in self._theorem.hypotheses for x in inner.hypotheses):
                    raise Unsupported("one of its cases gives a parameter a value")
                self._unfoldings.write(ProofPlace.top_of(inner))
                self._unfold_for_cases(inner)

    def _code(self, statement: Prop) -> str:
        """The prover writes abbreviations out. Those of the claim are put back, for the script to unfold."""
        goal = self._theorem.statement
        for value, short in self._unfoldings.abbreviations.items() if statement != goal else ():
            if symbol(short) in symbols(goal):
                statement = replaced(statement, value, short)
        return "goal" if statement == goal else self._python(statement)

    # ---- Proofs ----

    def _prove(self, place: ProofPlace, goal: Prop, step: ProofStep | None) -> str:
        """The name of a fact that says the goal."""
        if not self._sheet.said.get(goal):
            self._sheet.said[goal] = self._derive(place, goal, step)
        return self._sheet.said[goal]

    def _derive(self, place: ProofPlace, goal: Prop, step: ProofStep | None) -> str:
        if step and step.rule == "have":
            aside = step.args[0]
            if relation(aside):
                self._prove(place, aside, step.proofs[0])
            self._signs_at(inside := place.at(place.frame.having(aside)))
            return self._prove(inside, goal, step.proofs[1])
        if isinstance(goal, Forall | Implies) and (step is None or step.rule == "intro"):
            return self._introduce(place, goal, step)
        if step is None:
            return self._evident(place, goal)
        if step.rule in ("hypothesis", "assumption", "specialise", "modus_ponens"):
            return self._instance(place, goal, step)
        if step.rule == "by_signs":
            return self._by_signs(place, goal, step)
        if step.rule == "lemma":
            return self._lemma(place, goal, step)
        if step.rule == "combination":
            return self._combination(place, goal, step)
        name = self._by_rule(place, goal, step)
        # An equation may come out the other way round, which would turn the sign of its multiplier.
        if isinstance(goal, Rel) and goal.op == "=" and place.inference(step).conclusion != goal:
            return self._sheet.say("instance", self._sheet.use(name), self._code(goal))
        return name

    def _introduce(self, place: ProofPlace, goal: Forall | Implies, step: ProofStep | None) -> str:
        """One block for a variable, a supposition or a range, and inside it a fact of its own."""
        frame, body = place.frame.introduce(goal)
        step, frames = _under_intro(step), [frame]
        if isinstance(goal, Implies):
            opening = ScriptCall(self._sheet.name("A"), "suppose", [self._code(goal.premise)])
        else:
            [var] = (x for x in free(frame.assumed[-1][0]) if isinstance(x, t.Var))
            opening = ScriptCall("", "arbitrary", [self._python(var)])
            limits = as_range(Forall(var, body))
            if limits and all(x is None or x.rule == "intro" for x in (step, _under_intro(step))):
                opening = ScriptCall("", "each", [self._python(x) for x in limits[:3]])
                while len(frames) < 3 and isinstance(body, Implies):
                    frame, body = frame.introduce(body)
                    step, frames = _under_intro(step), [*frames, frame]
        with self._sheet.block(opening):
            if isinstance(goal, Implies):
                self._sheet.said[goal.premise] = opening.result
            for each in frames:
                self._signs_at(place.at(each))
            if earlier := self._sheet.said.get(body):
                return self._sheet.say("instance", self._sheet.use(earlier), self._code(body))
            return self._prove(place.at(frame), body, step)

    def _evident(self, place: ProofPlace, goal: Prop) -> str:
        """What the certificate leaves to the normal form and the notes."""
        if not isinstance(goal, Rel):
            note = place.note_on(goal)
            return self._derive(place, goal, note) if note else self._granted(goal)
        difference, op = oriented(goal)
        if not (gap := place.frame.value(difference)):
            return self._sheet.say("by_algebra", self._code(goal))
        asked = Rel(op, gap.tree, t.ZERO) if difference.sort in t.SCALARS else goal
        if note := place.note_on(asked):
            return self._derive(place, goal, note)
        return self._sheet.say("by_signs", self._code(goal), *([self._python(gap.tree)] if asked != goal else ()))

    def _granted(self, goal: Prop) -> str:
        """What is no equation or inequality."""
        if goal == core_of(self._theorem.statement):
            raise Unsupported("it is no equation or inequality, and follows from the axioms alone")
        return self._sheet.say("given", Words(plain(in_words(goal))), self._python(goal))

    def _combination(self, place: ProofPlace, goal: Prop, step: ProofStep) -> str:
        multiples, proofs = [], dict(place.premises_of(step))
        for multiplier, fact in step.args[1]:
            if fact.left == fact.right and fact.op not in ("<", ">"):
                continue
            name = self._sheet.use(self._prove(place, fact, proofs[fact]))
            for sign in (Rel(op, multiplier, t.ZERO) for op in (">", ">=")):
                self._condition(place, sign, proofs.get(sign))
            multiples.append(f"({self._python(multiplier)}, {name})")
        return self._sheet.say("adds_up", self._code(goal), *multiples)

    def _condition(self, place: ProofPlace, condition: Prop, step: ProofStep | None) -> None:
        """Makes a fact of a condition, unless the script will find that it holds."""
        if step is None and isinstance(condition, Rel):
            return
        if step and step.rule == "by_signs":
            self._sign(place, condition, step)
        elif not (step and self._is_in_force(step)):
            self._prove(place, condition, step)

    def _is_in_force(self, step: ProofStep) -> bool:
        if step.rule == "constant_is_positive":
            classes = (x for x in self._theorem.hypotheses if isinstance(x.says, t.InClass))
            constant = step.args[0].constant
            return any(
                getattr(x.says, "constant", None) == constant and not free(constant) & {*x.forall} for x in classes
            )
        is_stated = step.rule == "hypothesis" and not step.args[1] and step.args[0] in self._theorem.hypotheses
        return is_stated or step.rule == "assumption"

    def _by_rule(self, place: ProofPlace, goal: Prop, step: ProofStep) -> str:
        insist_on_known(step)
        inference, premises = place.inference(step), place.premises_of(step)

        def facts() -> Iterator[str]:
            return (self._sheet.use(self._prove(place, *pair)) for pair in premises)

        python, conclusion = self._python, inference.conclusion
        stated = self._code(goal if conclusion == goal else conclusion)
        match step.rule:
            case "expectation":
                with self._on_every_path(place) as everywhere:
                    inside = self._prove(everywhere, *premises[0])
                return self._sheet.say("expectation", self._sheet.use(inside), *map(python, step.args[0]))
            case "termwise":
                each, *_ = facts()
                return self._sheet.say("termwise", RANGES[step.args[0]], each)
            case "inner_product":
                return self._sheet.say("inner_with", python(step.args[2]), *facts())
            case "symmetry":
                return self._sheet.say("instance", *facts(), stated)
            case "cases":
                return self._sheet.say("by_cases", self._code(goal), *facts())
            case "induction":
                parts = []
                for title, pair in zip(("base", "step"), premises, strict=False):
                    self._sheet.lines.append(Comment(f"The {title} of the induction."))
                    parts.append(self._sheet.use(self._prove(place, *pair)))
                return self._sheet.say("by_induction", *parts)
            case "joint_induction":
                return self._joint_induction(place, step)
            case "class_by_inequality":
                for pair in premises[1:]:
                    if isinstance(pair[0], Rel):
                        self._condition(place, *pair)
                return self._sheet.say("by_its_inequality", stated, next(facts()))
            case "tower":
                return self._sheet.say("by_algebra", stated)
            case "euler":
                return self._sheet.say("by_numbers", stated)
            case "square":
                return self._sheet.say("by_signs", stated)
            case "distribution":
                return self._sheet.say("by_equal_chances", self._code(goal))
        if not relation(conclusion) and step.rule != "absurd":
            return self._granted(goal) if not isinstance(goal, Forall | Implies) else self._introduce(place, goal, None)
        needed = [pair for pair in premises if relation(pair[0])]
        with self._on_every_path(place) if inference.everywhere and needed else nullcontext(place) as here:
            for pair in needed:
                self._condition(here, *pair)
            if step.rule in ("antisymmetry", "by_squares"):
                return self._sheet.say("from_both_sides" if step.rule == "antisymmetry" else "by_squares", stated)
            provided = [f"provided={python.listed(premise for premise, _ in needed)}"] if needed else []
            # Spelt out even if it is the claim, so that it does not change with the claim.
            return self._sheet.say("given", Words(words_for(step)), python(conclusion), *provided)

    def _joint_induction(self, place: ProofPlace, step: ProofStep) -> str:
        var, start, statements, is_strong = step.args
        premises, lists = iter(place.premises_of(step)), []
        for title in ("bases", "steps"):
            self._sheet.lines.append(Comment(f"The {title} of the induction."))
            names = [self._sheet.use(self._prove(place, *next(premises))) for _ in statements]
            lists.append(f"{title}=[{', '.join(names)}]")
        stated = self._python(var), self._python(start), self._python.listed(statements)
        return self._sheet.say("by_joint_induction", *stated, *lists, *["strong=True"] * is_strong)

    @contextmanager
    def _on_every_path(self, place: ProofPlace) -> Iterator[ProofPlace]:
        if place.frame.everywhere is place.frame:
            yield place
            return
        with self._sheet.block(ScriptCall("", "on_every_path", []), is_apart=True):
            self._signs_at(everywhere := place.at(place.frame.everywhere))
            yield everywhere

    # ---- Citations ----

    def _instance(self, place: ProofPlace, goal: Prop, step: ProofStep) -> str:
        """A run of `specialise` and `modus_ponens`, down to what it starts from."""
        values: list[Expr] = []
        conditions: list[tuple[Prop, ProofStep | None]] = []
        general, start = goal, step or None
        while start and start.rule in ("specialise", "modus_ponens"):
            (general, proof), *others = place.premises_of(start)
            values[:0] = start.args[1:] if start.rule == "specialise" else ()
            conditions[:0], start = others, proof
        for pair in conditions:
            self._condition(place, *pair)
        if start and start.rule == "hypothesis":
            stated, terms = start.args
            if stated.closed in place.premises:
                return self._premise(place, goal, stated, terms, values)
            name, values = self._citable.hypothesis(stated), [*terms, *values]
        elif start and start.rule == "assumption":
            if not (name := self._sheet.said.get(start.args[0], "")):
                return self._sheet.say("by_signs", self._code(goal)) if isinstance(goal, Rel) else self._granted(goal)
            if start.args[0] == goal:
                return name
        else:
            name = self._prove(place, general, start)
        # A hypothesis is spelt out even if it is the claim, for the reader to see.
        stated = self._python(goal) if start and start.rule == "hypothesis" else self._code(goal)
        return self._sheet.say("instance", self._sheet.use(name), stated, *self._at(values))

    def _at(self, values: Sequence[Expr]) -> list[str]:
        return [f"at={self._python.listed(values)}"] if values else []

    def _premise(
        self, place: ProofPlace, goal: Prop, stated: Hypothesis, terms: Sequence[Expr], more: list[Expr]
    ) -> str:
        """An earlier line is cited where it is used, unless its own conditions take a proof."""
        assert stated.closed
        outer, proof = place.premises[stated.closed]
        cited = proof
        while cited and cited.rule == "intro":
            cited = cited.proofs[0]
        is_plain = cited and cited.rule == "lemma" and cited.args[0] in self._citable.steps and not any(cited.proofs)
        if cited and is_plain and not isinstance(goal, Forall | Implies):
            return self._by_step(goal, cited, dict(zip(stated.forall, terms, strict=True)), more)
        name = self._sheet.use(self._prove(outer, stated.closed, proof))
        return self._sheet.say("instance", name, self._python(goal), *self._at([*terms, *more]))

    def _by_step(self, goal: Prop, step: ProofStep, where: Mapping[t.Var, Expr], values: Sequence[Expr]) -> str:
        theorem, _, abbreviations = step.args
        moved = [f"{self._python(var)}: {self._python(term)}" for var, term in where.items() if var != term]
        options = [f"where={{{', '.join(moved)}}}"] * bool(moved) + self._at(values)
        if names := [self._citable.hypothesis(x) for x in abbreviations if moved or x not in self._theorem.hypotheses]:
            options.append(f"written_out=[{', '.join(names)}]")
        return self._sheet.say("by_step", self._citable.number(theorem), self._python(goal), *options)

    def _lemma(self, place: ProofPlace, goal: Prop, step: ProofStep) -> str:
        is_borrowed = isinstance(core_of(goal), t.InClass) and goal != self._theorem.statement
        if is_inline(step, self._citable.steps) and not is_borrowed:
            self._unfoldings.write(inside := place.inside(step))
            self._borrowed_classes(place, step)
            self._signs_at(inside)
            return self._derive(inside, inside.theorem.statement, inside.theorem.proof)
        try:
            self._citable.number(step.args[0])
        except Unsupported:
            if not is_borrowed:
                raise
            return self._granted(goal)
        for premise, proof in place.premises_of(step):
            if isinstance(core_of(premise), Rel | t.Member):
                self._condition(place, premise, proof)
        return self._by_step(goal, step, dict(step.args[1]), ())

    def _borrowed_classes(self, place: ProofPlace, step: ProofStep) -> None:
        """No line asks for the class of a function, so one that has a proof of its own is shown beforehand."""
        for premise, proof in place.premises_of(step):
            if isinstance(core_of(premise), t.InClass) and any(x.rule == "lemma" for x in steps_in(proof)):
                self._prove(place, premise, proof)

    # ---- Signs ----

    def _signs_at(self, place: ProofPlace) -> None:
        """The signs that the kernel needed here, where they take more than the script tries by itself."""
        for (assumed, question), step in place.theorem.notes.steps.items():
            if assumed == place.frame.assumed and isinstance(question, Rel):
                self._condition(place, question, step)

    def _sign(self, place: ProofPlace, goal: Prop, step: ProofStep) -> None:
        if signs.needs_saying(terms := signs.summands(signs.innermost(step))):
            if (key := tuple(terms)) not in self._sheet.said:
                self._sheet.said[key] = self._by_signs(place, goal, step)
        else:
            self._sign_premises(place, signs.innermost(step))

    def _sign_premises(self, place: ProofPlace, step: ProofStep) -> None:
        for fact, proof in signs.premises_of(step):
            is_cited = proof and proof.rule not in ("by_signs", "have", "intro", "combination")
            self._condition(place, place.inference(proof).conclusion if proof and is_cited else fact, proof)

    def _by_signs(self, place: ProofPlace, goal: Prop, step: ProofStep) -> str:
        terms = signs.summands(step := signs.innermost(step))
        self._sign_premises(place, step)
        if goal == self._theorem.statement and (name := self._sheet.said.get(tuple(terms))):
            # It was said for a note, and is now said of the claim itself.
            self._sheet.take_back("by_signs", name)
        return self._sheet.say("by_signs", self._code(goal), *map(self._python, terms))


def _under_intro(step: ProofStep | None) -> ProofStep | None:
    return step.proofs[0] if step and step.proofs else None
