"""Runs Gremlin's steps and predicates on random plain values, here and on TinkerGraph.

The values keep clear of the differences that docs/reference/gremlin-values.md lists.
"""

import argparse
import re
import sys
from collections import Counter
from random import Random

from differential.tinkergraph.__main__ import Trial
from differential.tinkergraph.graphs import random_graph
from differential.tinkergraph.peer import TinkerGraph
from support.database import fresh_database

# Each capital name in angle brackets is replaced by one of its alternatives, which "|" parts.
GRAMMAR = {
    "TRAVERSAL": ".inject(0).constant(<ANY>).<STEP>|.inject(0).constant(<ANY>).is(<PREDICATE>)"
    "|.inject(<NUMBER>,<NUMBER>,<NUMBER>).<STATISTIC>()|.inject(<NUMBER>).<CONVERT>"
    "|.inject(<NUMBER>).is(<COMPARE>(<NUMBER>))|.inject(<TEXT>).<ON_TEXT>"
    "|.withSack(<NUMBER>).inject(<NUMBER>).sack(Operator.<OPERATOR>).sack()"
    "|.inject(0).constant(<LIST>).<ON_LIST>|.inject(<DATE>).<ON_DATE>"
    "|.inject(<TEXT>).is(<TEXT_PREDICATE>(<TEXT>))|.inject(<SPELT>).<CONVERT>"
    "|.inject(<NUMBER>).math('<SUM>').math('floor(_ * 1000 + 0.4)')"
    "|.inject(<SCALAR>,<SCALAR>,<LIST>,<LIST>).order().fold().index()"
    "|.inject(3.0e38f,3.0e38f,<SMALL>.5f).sum()|.inject([<SCALAR>,<TEXT>],[]).conjoin(<TEXT>)"
    "|.inject(<SPELT>,<SMALL>).asDate()",
    "ANY": "<SCALAR>|<SCALAR>|<LIST>|{<SCALAR>}|[a:<SCALAR>]",
    "SCALAR": "<NUMBER>|<TEXT>|<DATE>|null|true|false|<UUID>",
    "LIST": "[]|[<SCALAR>]|[<SMALL>,<SMALL>,<SMALL>]|[<TEXT>,<TEXT>]|[<NUMBER>,null,<NUMBER>]",
    "SMALL": "0|1|2|-3|7",
    "NUMBER": "<SMALL>|<SMALL>b|<SMALL>s|<SMALL>L|7n|-3n|<SMALL>.5f|<SMALL>.25d|<SMALL>.10m|127b"
    "|-128b|32767s|2000000000|-2000000000|9223372036854775807L|0.1f|0.1d|16777217"
    "|16777216f|12345678.9d|0.00001234d|123456789012345678901234567890n|3m|0.007m",
    "TEXT": "''|'a'|'b'|'ab'|' a b '|'a,,b,'|','|'aaa'|'Straße'|'ÅΣ'|'%{_}'",
    "SPELT": "'1'|' 12 '|'-7'|'+7'|'1.5'|'.5'|'5.'|'1e3'|'0.1234567891'|'0x1f'|'-0X10'|'017'|'09'"
    "|'5L'|'5f'|'2.5D'|'3000000000'|'99999999999999999999'|'1.23456789012345678901'|'-'|'1e'|''"
    "|'NaN'|'TRUE'|' false'|'2020-02'|'2020-02-29'|'2020-02-29T01:02Z'|'0.0'|'00'"
    "|'2020-02-29T01:02:03.123456789-0130'|'2020-02-29t24:00:01Z'",
    "UUID": "UUID('b46d37e9-755c-477e-9ab6-44aabea51d50')"
    "|UUID('046d37e9-755c-477e-9ab6-44aabea51d50')",
    "DATE": "datetime('2024-02-29T23:59:59.9995+05:30')|datetime('1969-12-31T23:59:59.0004Z')"
    "|datetime('2000-01-01T00:00:00Z')|datetime('0001-03-01T12:00:00-08:00')",
    "STEP": "<CONVERT>|<ON_TEXT>|<ON_LIST>|<ON_DATE>",
    "CONVERT": "asString()|asBool()|asNumber()|asNumber(GType.<TYPE>)",
    "TYPE": "BYTE|SHORT|INT|LONG|BIGINT|FLOAT|DOUBLE|BIGDECIMAL",
    "ON_TEXT": "<PLAIN>()|<PLAIN>(local)|reverse()|split(<TEXT>)|split(null)|concat(<TEXT>,null)"
    "|replace(<TEXT>,<TEXT>)|substring(<INDEX>)|substring(<INDEX>,<INDEX>)|format('<<TEMPLATE>>')",
    "TEMPLATE": "%{_}|%%{_}|%{a}%{_}|%{|%{}",
    "INDEX": "0|1|2|9",
    "PLAIN": "length|toUpper|toLower|trim|lTrim|rTrim|asString",
    "ON_LIST": "<COMBINE>(<LIST>)|<QUANTIFIER>(<PREDICATE>)|<STATISTIC>(local)"
    "|index()|reverse()|<PLAIN>(local)",
    "COMBINE": "combine|merge|intersect|difference|disjunct|product",
    "QUANTIFIER": "all|any|none",
    "STATISTIC": "sum|mean|min|max",
    "OPERATOR": "sum|minus|mult|div|min|max",
    "ON_DATE": "dateAdd(DT.<UNIT>,<SMALL>)|dateDiff(<DATE>)|asNumber()|asString()",
    "UNIT": "second|minute|hour|day",
    "PREDICATE": "<COMPARE>(<ANY>)|P.not(<COMPARE>(<SCALAR>))|within(<SCALAR>,<SCALAR>)"
    "|without(<LIST>)|between(<NUMBER>,<NUMBER>)|outside(<SCALAR>,<SCALAR>)|typeOf(GType.<TYPE>)",
    "COMPARE": "eq|neq|lt|lte|gt|gte",
    "TEXT_PREDICATE": "containing|notContaining|startingWith|endingWith|notEndingWith",
    "SUM": "<TERM>|<TERM> + <TERM>|<TERM>-<TERM>|sin 2 * <FACTOR> + 1",
    "TERM": "<FACTOR>|<FACTOR>*<FACTOR>|<FACTOR> / <FACTOR>|<FACTOR> % <FACTOR>|-<FACTOR>^2",
    "FACTOR": "signum(_)|2|0|1.5|3e-1|sqrt(2)|(1 - 4)|2^-1|log2(8)|abs(-2)^2^0.5",
}


def expand(text: str, random: Random) -> str:
    def choose(name: re.Match[str]) -> str:
        return expand(random.choice(GRAMMAR[name[1]].split("|")), random)

    return re.sub(r"<([A-Z_]+)>", choose, text)


def main() -> int:
    parser = argparse.ArgumentParser(prog="differential.scalars", description=__doc__)
    parser.add_argument("--cases", type=int, default=1000, help="how many traversals to run")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    random = Random(arguments.seed)
    with fresh_database() as connection, TinkerGraph() as peer:
        trial = Trial(connection, peer, random_graph(random))
        tally = Counter(
            trial.judge(expand("<TRAVERSAL>", random), False, f"#{number}")
            for number in range(arguments.cases)
        )
    for outcome, count in tally.most_common():
        print(f"{count:7,} {outcome}")
    return 1 if tally["different"] else 0


if __name__ == "__main__":
    sys.exit(main())
