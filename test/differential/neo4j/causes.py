"""What explains the differences that remain, most of which are Neo4j 5.26's own faults."""

import re
from collections.abc import Callable, Iterator
from functools import reduce
from itertools import combinations

# Errors with which it refuses a valid query. Such a query cannot be compared.
FAILURES = {
    r"Did not find .* in the slot configuration": "it cannot plan some OPTIONAL CALLs",
    r"Node -1 was unexpectedly deleted|Unable to load NODE .*-1": "it fails on a shortest path from a null node",
    r"Variable `p\d+` not defined": "it loses a path that a subquery imports",
    r"Invalid input for function 'reverse\(\)'": "it cannot reverse a stored list",
    r"Mixing variable-length relationships": "it refuses * and a quantifier in one clause",
    r"not possible to access variables declared before": "it misreads a WHERE after grouping",
    r"DatabaseError|java\.lang\.(NullPointer|ClassCast|Assertion)": "it has an internal error",
}

# Where we differ on purpose: a sign in the query, in our answer and in Neo4j's.
CHOICES = {
    "we join any value to a string, where it refuses some types": (
        r"' \+ |\+ '",
        r"^\[",
        r"Type mismatch|Cannot add",
    ),
    "it lets abs() overflow": (
        r"abs\(-9223372036854775808",
        "does not fit",
        "-9223372036854775808",
    ),
    "it rolls a week or a day that does not exist into the next year or quarter": (
        "week: 53|dayOfQuarter: 91",
        "there is no such",
        r"^\[",
    ),
    "it rounds to no decimals within 64 bits": (r"round\(1e19, 0", r"1e\+19", r"9\.22337"),
    "it drops half a nanosecond after adding, and we before": (
        r"nanoseconds: 1\.5, microseconds: -",
        r"^\[",
        r"^\[",
    ),
    "it splits a character beyond 16 bits in two": (r"split\('é😀x', ''\)", "😀", r"'\?', '\?'"),
    "its toInteger() takes no spaces around a number": (r"toInteger\w*\(' 7 '", "7", "None"),
    "it needs a whole date before a time of day": (r"year: 2020, hour", r"^\[", "month must be"),
    "it has no days or months between two times": (
        r"duration\.in",
        "PT0S|P-?1D",
        "Unsupported unit",
    ),
    "it takes a negative length of an empty string": (r"\(''", "negative number", r"^\["),
    "its range() has one item where the step leads away from a near end": (
        r"^RETURN range\(",
        r"\('v', \(\)\)",
        r"\('v', \(-?\d+,\)\)",
    ),
}

NODE = r"\((?:[^(){}]|\{[^{}]*\})*\)"

BRACES = reduce(lambda inner, _: rf"\{{(?:[^{{}}]|{inner})*\}}", range(6), r"\{[^{}]*\}")
SUBQUERY = rf"(EXISTS|COUNT|COLLECT) ({BRACES})"


def set_apart(subquery: re.Match[str]) -> str:
    """Neo4j plans a subquery by itself if it is inside a comprehension."""
    body = re.sub(SUBQUERY, set_apart, subquery[2])
    return f"[once{len(body)} IN [1] | {subquery[1]} {body}][0]"


# Wrong answers, each with a rewrite that keeps the query's meaning and avoids the fault. One counts
# as the cause only if Neo4j then gives our answer.
DETOURS: list[tuple[str, str, str | Callable[[re.Match[str]], str]]] = [
    (
        "it keeps a path of one bound node when its OPTIONAL MATCH fails",
        rf"(p\d+ = {NODE})(?![-<]| \()",
        r"\1-[*0]-()",
    ),
    ("it counts a type twice that is listed twice", r":(\w+)\|\1\b", r":\1"),
    (
        "it lets a subquery delete what an earlier MATCH has still to read",
        r"CALL (\(\w+\) \{ MATCH \(\w+\)-\[old)",
        r"WITH * ORDER BY rand() CALL \1",
    ),
    (
        "it cannot plan some OPTIONAL CALLs, unless they import everything",
        r"OPTIONAL CALL (?:\([^()]*\) )?\{",
        "OPTIONAL CALL (*) {",
    ),
    ("it lets a subquery's conditions filter the rows around it", SUBQUERY, set_apart),
    (
        "it takes a bound relationship for a loop",
        r"(\((n\d+)[^()]*\)<?-\[(e\d+)[^\]]*)(\]->?\(\2\b)",
        r"\1 WHERE startNode(\3) = endNode(\3)\4",
    ),
]


def failure(error: str) -> str | None:
    return next((cause for sign, cause in FAILURES.items() if re.search(sign, error)), None)


def choice(*texts: str) -> str | None:
    """Given the query, our answer and Neo4j's."""
    for cause, signs in CHOICES.items():
        if all(map(re.search, signs, texts)):
            return cause
    return None


def detours(text: str) -> Iterator[tuple[str, str]]:
    """A cause, and the query written so as to avoid it; and then the same for pairs of causes."""
    usable = [detour for detour in DETOURS if re.search(detour[1], text)]
    for chosen in [*combinations(usable, 1), *combinations(usable, 2)]:
        rewritten = text
        for _, pattern, replacement in chosen:
            rewritten = re.sub(pattern, replacement, rewritten)
        yield chosen[0][0], rewritten
