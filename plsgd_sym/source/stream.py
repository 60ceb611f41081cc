"""A stream of tokens from which arguments are taken as TeX takes them, unexpanded."""

from collections.abc import Sequence

from plsgd_sym.source.view import COMMENT, PARAGRAPH, SPACE, Token, text_of


class Stream:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self._stack = list(reversed(tokens))
        # The tokens below this height have never been taken.
        self._untouched = len(self._stack)
        # The end of the furthest token taken since a reader last set this.
        self.reach = 0
        # Characters taken or put back.
        self.work = 0

    @property
    def is_fresh(self) -> bool:
        """Whether all that was put back has been taken again."""
        return len(self._stack) <= self._untouched

    def take(self) -> Token | None:
        if not self._stack:
            return None
        token = self._stack.pop()
        self._untouched = min(self._untouched, len(self._stack))
        self.reach = max(self.reach, token.end)
        return token

    def push(self, tokens: Sequence[Token]) -> None:
        self._stack += reversed(tokens)
        self.work += sum(len(token.text) for token in tokens)

    def rest(self) -> list[Token]:
        """Takes all that is left."""
        rest, self._stack = self._stack[::-1], []
        return rest

    def peek(self, skip_spaces: bool = True) -> str:
        """The text of the next token, or nothing at the end."""
        for token in reversed(self._stack):
            if token.text != SPACE or not skip_spaces:
                return token.text
        return ""

    def skip_spaces(self) -> None:
        while self.peek(skip_spaces=False) == SPACE:
            self.take()

    def accept(self, text: str) -> bool:
        if self.peek() != text:
            return False
        self.skip_spaces()
        self.take()
        return True

    def single(self) -> Token | None:
        """One token in TeX's sense: of a run of letters or digits, only the first."""
        token = self.take()
        if token is None or len(token.text) == 1 or not token.text[0].isalnum():
            return token
        if token.is_literal:
            self._stack.append(token._replace(text=token.text[1:], start=token.start + 1))
            self.reach = token.start + 1
            return token._replace(text=token.text[0], end=token.start + 1)
        self._stack.append(token._replace(text=token.text[1:]))
        return token._replace(text=token.text[0])

    def argument(self) -> list[Token] | None:
        """A group without its braces, or one token. If there is none, nothing but space is taken."""
        comments: list[Token] = []
        while self.peek() == COMMENT:
            self.skip_spaces()
            comments.append(self._stack.pop())
        self.skip_spaces()
        if self.peek() == "{":
            found = self.between("{", "}")
        elif self.peek() in ("", "}", "$", PARAGRAPH, r"\]", r"\)", r"\end"):
            found = None
        else:
            found = [token] if (token := self.single()) else None
        if found is None:
            self.push(comments)
            return None
        return comments + found

    def name(self) -> str:
        return text_of(self.argument() or ())

    def optional(self) -> list[Token] | None:
        return self.between("[", "]")

    def between(self, opener: str, closer: str) -> list[Token] | None:
        """What stands between the two, if the first comes next and is closed."""
        if self.peek() != opener:
            return None
        self.skip_spaces()
        reach, first = self.reach, self._stack.pop()
        found = self.until((closer,), nests=opener if opener == "(" else "", long=opener == "{")
        if found is None:
            self._stack.append(first)
            self.reach = reach
        return found

    def until(self, closer: Sequence[str], nests: str = "", long: bool = False) -> list[Token] | None:
        """All up to `closer` outside braces, which is taken too. If it does not come, nothing is taken."""
        stack, depth = self._stack, 0
        for height in range(len(stack) - 1, -1, -1):
            text = stack[height].text
            self.work += 1
            last = height - len(closer) + 1
            if not depth and text == closer[0] and [t.text for t in stack[last : height + 1]][::-1] == list(closer):
                found = stack[:height:-1]
                del stack[last + 1 :]
                self.take()
                return found
            depth += (text in ("{", nests)) - (text == "}" or (bool(nests) and text == closer[0]))
            if depth < 0 or (text == PARAGRAPH and not long):
                break
        return None
