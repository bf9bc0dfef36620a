"""Other ways to write a request, which steer round a peer's faults.

Each takes one piece of the syntax tree, and gives text to stand in its place or None.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from itertools import count

from differential.sparql.case import Case, Syntax
from differential.sparql.generate import GRAPHS

Rewrite = Callable[[Case], Case]

ERROR = "STRLEN(0)"  # a type error
KNOWN_TYPES = "xsd:string, xsd:boolean, xsd:dateTime"
COMPARISONS = [f"($ {operator} $)" for operator in ("<", "<=", ">", ">=")]
CLOSURES = ["($*)", "($+)", "($?)"]
fresh_numbers = count()


def piecewise(rule: Callable[[Syntax], str | None]) -> Rewrite:
    def visit(piece: Syntax) -> Syntax:
        parts = tuple(visit(part) if isinstance(part, Syntax) else part for part in piece.parts)
        text = rule(Syntax(piece.role, parts))
        return Syntax(piece.role, parts if text is None else (text,))

    return lambda case: replace(case, request=visit(case.request))


def by_form(forms: dict[str, str]) -> Rewrite:
    """Fills {0} and {1} of the replacement with the arguments of an expression of that form."""
    return piecewise(lambda p: forms[p.form].format(*p.pieces) if p.form in forms else None)


def fresh() -> str:
    return f"?inner{next(fresh_numbers)}"


def showing(ends: tuple[str, str], pattern: str, distinct: str = "") -> str:
    """A subquery that hides all variables but those of a path's ends."""
    shown = dict.fromkeys(re.findall(r"\?\w+", " ".join(ends))) or ["?nothing"]
    return f"{{ SELECT {distinct} {' '.join(shown)} {{ {pattern} }} }} "


def may_stay(path: Syntax) -> bool:
    """Whether a path leads from a fixed term to itself, even one that is not in the graph."""
    return path.form in ("($*)", "($?)") or (
        path.form != "($/$)" and any(map(may_stay, path.pieces))
    )


def closure_as_patterns(start: str, path: Syntax, end: str) -> str:
    pattern = f"{start} {path} {end} . "
    if start == end and start.startswith("?"):
        other = fresh()
        return f"{start} {path} {other} FILTER sameTerm({start}, {other})"
    fixed = [term for term in (start, end) if "?" not in term]
    free = [term for term in (start, end) if term.startswith("?")]
    if may_stay(path) and start == end and fixed:
        return ""
    if may_stay(path) and fixed and free:
        stay = f"VALUES {free[0]} {{ {fixed[0]} }}"
        return showing((start, end), f"{{ {pattern} }} UNION {{ {stay} }}", "DISTINCT")
    return pattern


def path_as_patterns(start: str, path: Syntax, end: str) -> str:
    """The translation that the specification gives, down to closures."""
    inner = fresh()
    match path.form, path.pieces:
        case "(^$)", [only]:
            return path_as_patterns(end, only, start)
        case "($/$)", [first, second]:
            steps = path_as_patterns(start, first, inner), path_as_patterns(inner, second, end)
            return "{{ {} }} {{ {} }}".format(*steps)
        case "($|$)", choices:
            return " UNION ".join(f"{{ {path_as_patterns(start, c, end)} }}" for c in choices)
        case "(!:p)", _:
            return f"{start} {inner} {end} FILTER({inner} != :p)"
        case "(!(:q|^:r))", _:
            forwards = f"{start} {inner} {end} FILTER({inner} != :q)"
            return f"{{ {forwards} }} UNION {{ {end} {inner} {start} FILTER({inner} != :r) }}"
    return closure_as_patterns(start, path, end) if path.pieces else f"{start} {path} {end}"


def spell_out_paths(applies: Callable[[str, Syntax, str], bool]) -> Rewrite:
    def rule(piece: Syntax) -> str | None:
        match piece.triple:
            case (str(start), Syntax() as path, str(end)) if applies(start, path, end):
                return showing((start, end), path_as_patterns(start, path, end))
        return None

    return piecewise(rule)


def paths_with(*forms: str) -> Rewrite:
    return spell_out_paths(lambda start, path, end: path.has(*forms))


@piecewise
def one_graph_at_a_time(piece: Syntax) -> str | None:
    found = re.fullmatch(r"GRAPH (\?\w+) \$", piece.form)
    if not found:
        return None
    name, [group] = found[1], piece.pieces
    branches = (
        f"{{ {{ GRAPH {name} {{ }} FILTER({name} = {graph}) }} GRAPH {graph} {group}}}"
        for graph in GRAPHS
    )
    return f"{{ {' UNION '.join(branches)} }} "


def merge_graphs_first(case: Case) -> Case:
    @piecewise
    def in_updates(piece: Syntax) -> str | None:
        if "USING :g USING :h" not in str(piece) or not piece.form.endswith("WHERE $"):
            return None
        update = str(piece).replace("USING :g USING :h", "USING :both")
        return (
            f"ADD SILENT :g TO :both ; ADD SILENT :h TO :both ; {update} ; DROP SILENT GRAPH :both"
        )

    if "FROM :g FROM :h" not in case.text:
        return in_updates(case)
    in_queries = piecewise(lambda p: {"FROM :g ": "FROM :both ", "FROM :h ": ""}.get(p.form))
    merged = (re.sub("^GRAPH :.", "GRAPH :both", s) for s in case.statements if s[0] == "G")
    return replace(in_queries(case), statements=(*case.statements, *merged))


@piecewise
def copy_only_what_exists(piece: Syntax) -> str | None:
    found = re.fullmatch(r"(COPY|MOVE) SILENT (GRAPH :.) TO (.*)", piece.form)
    if not found or found[2] == found[3]:
        return None
    verb, source, target = found.groups()
    old = "?s ?p ?o" if target == "DEFAULT" else f"{target} {{ ?s ?p ?o }}"
    clear = f"DELETE {{ {old} }} WHERE {{ {old} FILTER EXISTS {{ {source} {{ ?a ?b ?c }} }} }}"
    drop = f" ; DROP SILENT {source}" * (verb == "MOVE")
    return f"{clear} ; ADD SILENT {source} TO {target}{drop}"


@piecewise
def sum_only_bound_values(piece: Syntax) -> str | None:
    found = re.fullmatch(r"\((SUM\(.*(\?\w+)\)) AS (.*)\) ", piece.form)
    return found and f"(IF(COUNT({found[2]}) < COUNT(*), {ERROR}, {found[1]}) AS {found[3]}) "


def is_ordered(term: str) -> str:
    return f"(isNUMERIC({term}) || hasLANG({term}) || DATATYPE({term}) IN ({KNOWN_TYPES}))"


def equality(left: str, right: str) -> str:
    return (
        f"COALESCE({left} = {right}, IF({is_ordered(left)} && {is_ordered(right)}, false, {ERROR}))"
    )


def with_equality(equal: Callable[[str, str], str]) -> Rewrite:
    first, second = equal("{0}", "{1}"), equal("{0}", "{2}")
    return by_form(
        {
            "($ = $)": first,
            "($ != $)": f"(!{first})",
            "($ IN ($, $))": f"({first} || {second})",
            "($ NOT IN ($, $))": f"(!({first} || {second}))",
        }
    )


unlike_literals_differ = with_equality(equality)
directed_strings_are_terms = with_equality(
    lambda a, b: f"IF(isLITERAL({a}) && hasLANGDIR({a}), sameTerm({a}, {b}), {a} = {b})"
)
order_only_values = by_form(
    {form: f"IF({is_ordered('{0}')}, {{0}} {form[3:-3]} {{1}}, {ERROR})" for form in COMPARISONS}
)
divide_only_floats_by_zero = by_form(
    {"($ / 0)": f"IF(DATATYPE({{0}}) IN (xsd:double, xsd:float), {{0}} / 0, {ERROR})"}
)
ENCODED = reduce(
    lambda call, character: f'REPLACE({call}, "[{character}]", "%{ord(character):X}")',
    ":/+#",
    "ENCODE_FOR_URI({0})",
)
encode_reserved_characters = by_form(
    {
        form: form.replace("ENCODE_FOR_URI($)", ENCODED)
        for form in ("ENCODE_FOR_URI($)", 'IRI(CONCAT("http://e/", ENCODE_FOR_URI($)))')
    }
)
no_string_of_a_triple = by_form(
    {f"{name}($)": f"IF(isTRIPLE({{0}}), {ERROR}, {name}({{0}}))" for name in ("STR", "xsd:string")}
)
no_number_of_an_empty_string = by_form(
    {
        f"{name}($)": f'IF(sameTerm({{0}}, ""), {ERROR}, {name}({{0}}))'
        for name in ("xsd:double", "xsd:float")
    }
)
keep_the_language_when_empty = by_form(
    {
        f"{name}($, $)": f"IF(CONTAINS({{0}}, {{1}}) && STRLEN({name}({{0}}, {{1}})) = 0, "
        f"SUBSTR({{0}}, 1, 0), {name}({{0}}, {{1}}))"
        for name in ("STRBEFORE", "STRAFTER")
    }
)

# These two change the answer, and show only where a difference comes from.

compare_digests = by_form(
    {
        form: f"COALESCE(IF(LANG({{0}}) = LANG({{1}}) && STRLEN({{0}}) + STRLEN({{1}}) >= 0, "
        f"MD5(STR({{0}})) {form[3:-3]} MD5(STR({{1}})), {ERROR}), {{0}} {form[3:-3]} {{1}})"
        for form in COMPARISONS
    }
)


@piecewise
def binds_never_fail(piece: Syntax) -> str | None:
    if piece.role == "ordered":
        columns, rest = piece.parts[0], "".join(map(str, piece.parts[1:]))
        return (
            re.sub(r"\(((?:STR|xsd:double)\(.*?) AS", r"(COALESCE(\1, 0) AS", str(columns)) + rest
        )
    if not piece.form.startswith("BIND("):
        return None
    return f"BIND(COALESCE({piece.parts[1]}, :failed) AS {piece.parts[3]}) "
