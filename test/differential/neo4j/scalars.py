"""Random calls of functions and operators on awkward values, dates and times above all."""

import re
from random import Random

from differential.neo4j.queries import Query


def words(text: str) -> list[str]:
    return [word.strip() for word in re.split(r"[;\n]", text) if word.strip()]


# <name> stands for any of that name's forms.
GRAMMAR = {
    "int": "0; 1; -1; 2; 3; 7; -5; 12; 31; 59; 100; 1000000007; null",
    "small": "0; 1; 2; 3; 4; 5; -1; -2",
    "big": "9223372036854775807; -9223372036854775808; 9007199254740993; <int>",
    "float": "0.0; 0.5; -0.5; 1.0; 1.5; 2.5; -2.5; 0.125; 1e7; 1e-4; 1e19; 0.0 / 0.0; 1.0 / 0.0; null",
    "number": "<int>; <int>; (<float>); (<float>); <big>",
    "string": r"""''; 'a'; 'ab c'; ' a b '; 'a,b,,c,'; ','; 'Straße'; 'é😀x'; '12'; '-1.5'; ' 7 '
        '1e3'; 'TRUE'; 'NaN'; '0x1F'; null""",
    "list": "[]; [1]; [1, 2, 3]; [null]; [1, null]; [1.0, 'a']; [[1], [1, 2]]; ['b', 'a']; null",
    "map": "{}; {a: 1}; {a: 1.0}; {a: null}; {a: 1, b: [2]}; {b: 1}",
    "value": "<number>; <string>; <list>; <map>; true; false; <moment>; <duration>; <point>",
    "day": """2020-01-31; 2020-02-29; 2021-03-28; 2021-10-31; 2016-01-03; 1999-12-31; 2024-12-30
        2021-W12-7; 2020-366; 2021-Q4-31; 202103""",
    "clock": "00:00; 01:59:59.999999999; 02:30; 03:00:00.5; 12:00:01.000001; 23:59:59; 0930",
    "offset": "Z; +01:00; -08:00; +05:45; +14:00",
    "zone": "Europe/Paris; America/New_York; Australia/Lord_Howe; Asia/Kolkata; UTC",
    "any zone": "<zone>; <offset>",
    "date": "date('<day>')",
    "time": "time('<clock><offset>'); localtime('<clock>')",
    "datetime": """localdatetime('<day>T<clock>'); datetime('<day>T<clock><offset>')
        datetime('<day>T<clock>[<zone>]'); datetime('<day>T<clock>[Europe/Paris]')""",
    "moment": "<date>; <time>; <datetime>; <datetime>",
    "type": "date; time; localtime; datetime; localdatetime",
    "amount": "years; months; weeks; days; hours; minutes; seconds; milliseconds; nanoseconds",
    "duration": """duration('P1M'); duration('P1D'); duration('PT24H'); duration('-P1Y2M3DT4H5M6.5S')
        duration('P1M-1D'); duration('PT-0.5S'); duration('P1.5W'); duration({<amount>: <small>})
        duration({<amount>: 1.5, microseconds: <small>})""",
    "unit": "century; year; weekYear; quarter; month; week; day; hour; minute; millisecond",
    "field": """year: 2021; month: 2; day: 31; day: 1; week: 53; week: 2; dayOfWeek: 7; quarter: 1
        dayOfQuarter: 91; ordinalDay: 366; hour: 2; minute: 30; second: 0; millisecond: 5
        nanosecond: 7; timezone: '<offset>'""",
    "component": """year; quarter; month; week; weekYear; day; ordinalDay; dayOfWeek; dayOfQuarter
        hour; minute; second; microsecond; timezone; offset; offsetMinutes; epochSeconds
        epochMillis""",
    "part": "<amount>; monthsOfYear; daysOfWeek; secondsOfMinute; millisecondsOfSecond",
    "point": """point({x: <small>, y: 1.5}); point({x: <small>, y: <small>, z: 2})
        point({longitude: <small> * 100, latitude: <small> * 17})
        point({longitude: <small>, latitude: 50, height: <small> * 1000})""",
    "compare": "=; <>; <; <=; >; >=",
    "operator": "+; -; *; /; %; ^",
    "on number": "abs; ceil; floor; round; sign; sqrt; isNaN; toInteger; toFloat; toString",
    "on string": """toUpper; toLower; trim; ltrim; rtrim; reverse; size; toInteger; toFloat
        toBoolean; isEmpty""",
    "on list": "head; last; tail; size; reverse; isEmpty; toIntegerList; toStringList",
    "on value": "toIntegerOrNull; toFloatOrNull; toBooleanOrNull; toStringOrNull; valueType",
    "expression": """<moment> + <duration>; <moment> - <duration>; <duration> + <duration>
        <duration> * <small>; <duration> * 0.5; <duration> / 2; <moment> <compare> <moment>
        <datetime> <compare> <datetime>; <time> <compare> <time>; <duration> <compare> <duration>
        duration.between(<moment>, <moment>); duration.between(<datetime>, <datetime>)
        duration.inMonths(<moment>, <moment>); duration.inDays(<moment>, <moment>)
        duration.inSeconds(<moment>, <moment>); <moment>.<component>; <duration>.<part>
        <type>(<moment>); <type>.truncate('<unit>', <moment>); toString(<moment>)
        <type>.truncate('<unit>', <datetime>, {<field>}); date({date: <date>, <field>})
        datetime({datetime: <datetime>, <field>}); <type>({year: 2020, <field>})
        datetime({datetime: <datetime>, timezone: '<any zone>'}); time({time: <moment>, <field>})
        datetime({date: <date>, time: <moment>}); datetime({epochMillis: <int>, timezone: '<zone>'})
        round(point.distance(<point>, <point>), 4); point.withinBBox(<point>, <point>, <point>)
        toString(<point>); <number> <operator> <number>; <number> <compare> <number>
        <value> <compare> <value>; <list> <compare> <list>; <map> <compare> <map>; <value> IN <list>
        <value> + <value>; <on number>(<number>); <on string>(<string>); <on list>(<list>)
        <on value>(<value>); round(<float>, <small>); substring(<string>, <small>, <small>)
        left(<string>, <small>); right(<string>, <small>); split(<string>, <string>)
        replace(<string>, <string>, <string>); <list>[<small>..<small>]; <list>[<int>]
        range(<small>, <small>, <small>); <string> <compare> <string>; nullIf(<value>, <value>)
        COLLECT { UNWIND [<value>, <value>, <moment>, <moment>] AS x RETURN x ORDER BY x }""",
}
FORMS = {name: words(text) for name, text in GRAMMAR.items()}


def expand(random: Random, text: str) -> str:
    return re.sub(
        r"<([a-z][a-z ]*)>", lambda name: expand(random, random.choice(FORMS[name[1]])), text
    )


def scalar_query(random: Random) -> Query:
    return Query(f"RETURN {expand(random, '<expression>')} AS v")
