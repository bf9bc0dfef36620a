"""A generated request with its data, kept as a tree so that it can be made smaller."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

PROLOGUE = "PREFIX : <http://e/> PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>\n"


@dataclass(frozen=True)
class Syntax:
    """Any piece may stand in for another of its role. One whose role ends in ? may be left out."""

    role: str
    parts: tuple["Syntax | str", ...]

    def __str__(self) -> str:
        return "".join(map(str, self.parts))

    @property
    def form(self) -> str:
        """Its text, with a $ for each piece inside it."""
        return "".join(part if isinstance(part, str) else "$" for part in self.parts)

    @property
    def pieces(self) -> list["Syntax"]:
        return [part for part in self.parts if isinstance(part, Syntax)]

    @property
    def triple(self) -> tuple["Syntax | str", ...] | None:
        """The subject, the predicate or path, and the object, if it is a triple pattern."""
        return self.parts[1::2] if self.parts[::2] == ("", " ", " ", " . ") else None

    def walk(self) -> Iterator["Syntax"]:
        yield self
        yield from self.descendants()

    def has(self, *forms: str) -> bool:
        return any(piece.form in forms for piece in self.walk())

    def descendants(self) -> Iterator["Syntax"]:
        for part in self.parts:
            if isinstance(part, Syntax):
                yield part
                yield from part.descendants()

    def simpler(self) -> Iterator["Syntax"]:
        if self.role.endswith("?") and self.parts:
            yield Syntax(self.role, ())
        yield from (piece for piece in self.descendants() if piece.role == self.role)
        for index, part in enumerate(self.parts):
            if isinstance(part, Syntax):
                for smaller in part.simpler():
                    parts = (*self.parts[:index], smaller, *self.parts[index + 1 :])
                    yield Syntax(self.role, parts)


def syntax(role: str, template: str, *pieces: Syntax | str) -> Syntax:
    """Puts the pieces where the template has a $."""
    first, *rest = template.split("$")
    pairs = zip(pieces, rest, strict=True)
    return Syntax(role, (first, *(part for pair in pairs for part in pair)))


@dataclass(frozen=True)
class Case:
    """The role of the request is select, ordered, ask, construct or update."""

    request: Syntax
    statements: tuple[str, ...]
    packed: bool = False

    @property
    def text(self) -> str:
        return PROLOGUE + str(self.request)

    @property
    def trig(self) -> str:
        return PROLOGUE + "\n".join(self.statements)

    def __str__(self) -> str:
        return (
            f"data:    {' '.join(self.statements)}\nrequest: {' '.join(str(self.request).split())}"
        )

    def simpler(self) -> Iterator["Case"]:
        size = len(self.statements)
        while size:
            for start in range(0, len(self.statements), size):
                kept = self.statements[:start] + self.statements[start + size :]
                yield replace(self, statements=kept)
            size //= 2
        for request in self.request.simpler():
            yield replace(self, request=request)

    def shrink(self, still_fails: Callable[["Case"], bool]) -> "Case":
        """A case that still fails, and that no single step makes smaller."""
        case, tried = self, set()
        while True:
            for candidate in case.simpler():
                if str(candidate) not in tried:
                    tried.add(str(candidate))
                    if still_fails(candidate):
                        case = candidate
                        break
            else:
                return case
