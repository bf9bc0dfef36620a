"""Random terms and expressions, mostly of the types that their places call for."""

import re
from collections.abc import Callable
from random import Random

from differential.sparql.case import Syntax, syntax

# Each value has one spelling, the one that Oxigraph stores it under.
CONSTANTS = {
    "N": ["0", "1", "2", "3", "-1", "10", "1.5", "-2.5", "0.25", '"4.5"^^xsd:double'],
    "S": ['""', '"a"', '"ab"', '"B a"', '"1"', '"é😀"', '"a"@en', '"ab"@en-gb', '"a"@ar--rtl'],
    "B": ["true", "false"],
    "D": [
        '"2020-02-29T23:30:00Z"^^xsd:dateTime',
        '"2020-03-01T00:30:00+01:00"^^xsd:dateTime',
        '"1999-12-31T12:00:01.5-05:00"^^xsd:dateTime',
    ],
    "I": [":a", ":b", ":c", ":d"],
    "T": ["<<( :a :p :b )>>", "<<( :a :q 1 )>>", '"x"^^:type'],
}

# $N is a number, $S a string, $B a boolean, $D a dateTime, $I an IRI, $T anything, $V a variable.
FORMS = {
    "N": """($N + $N); ($N - $N); ($N * $N); ($N / 4); ($N / 0); (-($N)); ABS($N); ROUND($N);
        CEIL($N); FLOOR($N); STRLEN($S); YEAR($D); MONTH($D); DAY($D); HOURS($D); MINUTES($D);
        SECONDS($D); xsd:integer($T); xsd:decimal($N); xsd:double($T); xsd:float($N);
        IF($B, $N, $N)""",
    "S": r"""STR($I); STR($S); LANG($T); LANGDIR($S); UCASE($S); LCASE($S); CONCAT($S, $S);
        SUBSTR($S, 2); SUBSTR($S, 1, 1); STRBEFORE($S, $S); STRAFTER($S, $S); ENCODE_FOR_URI($S);
        REPLACE($S, "a|b", "[x]"); REPLACE($S, "^.", "", "i"); STRLANG($S, "en"); TZ($D); MD5($S);
        SHA256($S); STRLANGDIR($S, "ar", "rtl"); xsd:string($I)""",
    "B": """($T = $T); ($T != $T); ($V = $I); ($V = $V); ($N = $N); ($N < $N); ($N >= $N);
        ($S <= $S); ($D > $D); ($D = $D); ($B && $B); ($B || $B); (!($B)); BOUND($V); (!BOUND($V));
        sameTerm($T, $T); isIRI($T); isBLANK($T); isLITERAL($T); isNUMERIC($T); isTRIPLE($T);
        ($T IN ($T, $T)); ($T NOT IN ($T, $T)); STRSTARTS($S, $S); STRENDS($S, $S);
        CONTAINS($S, $S); REGEX($S, "^a"); REGEX($S, "b.A", "i"); langMatches(LANG($S), "en");
        hasLANG($T); hasLANGDIR($T); xsd:boolean($T)""",
    "D": "xsd:dateTime($D)",
    "I": 'DATATYPE($T); IRI(CONCAT("http://e/", ENCODE_FOR_URI($S))); PREDICATE($T); SUBJECT($T)',
    "T": "COALESCE($T, $T); IF($B, $T, $T); TRIPLE($I, $I, $T); OBJECT($T)",
}


def literal(random: Random) -> str:
    return random.choice(CONSTANTS[random.choice("NNNSSBDT")])


def expression(random: Random, kind: str, depth: int, variable: Callable[[], str]) -> Syntax | str:
    if kind == "V":
        return syntax("variable", variable())
    if kind == "T" or random.random() < 0.04:
        kind = random.choice("NNSSBDIIT")
    if depth == 0 or (kind != "B" and random.random() < 0.3):
        leaf = variable() if random.random() < 0.55 else random.choice(CONSTANTS[kind])
        return syntax("expression", leaf)
    form = random.choice(FORMS[kind].split(";")).strip()
    arguments = [expression(random, k, depth - 1, variable) for k in re.findall(r"\$(.)", form)]
    return syntax("expression", re.sub(r"\$.", "$", form), *arguments)
