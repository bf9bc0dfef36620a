"""XPath's functions by IRI give the values that their definitions do."""

import math
import re
from decimal import ROUND_HALF_EVEN, Decimal
from random import Random

import pytest
from psycopg import errors

from support import CHECKOUT
from support.database import value

PREFIXES = """PREFIX fn: <http://www.w3.org/2005/xpath-functions#>
              PREFIX math: <http://www.w3.org/2005/xpath-functions/math#>
              PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>"""
MOMENT = "'2024-02-29T13:20:05.5-05:00'^^xsd:dateTime"
SPAN = "'-P1Y14M3DT26H5M7.25S'^^xsd:duration"
SPAN_PARTS = {"years": 2, "months": 2, "days": 4, "hours": 2, "minutes": 5, "seconds": 7.25}


@pytest.fixture(scope="module")
def evaluate(module_database):
    module_database.execute("SELECT graph_create('g', 'rdf')")

    def evaluate(expression):
        query = f"{PREFIXES} SELECT ({expression} AS ?x) {{}}"
        return value(module_database, "SELECT sparql('g', %s) -> 'x'", query)

    return evaluate


CASES = {
    "fn:string(1.5)": "1.5",
    "fn:string-length('né')": 2,
    "fn:substring('tattoo', 2, 3)": "att",
    "fn:upper-case('é')": "É",
    "fn:lower-case('É')": "é",
    "fn:starts-with('tattoo', 'tat')": True,
    "fn:ends-with('tattoo', 'tat')": False,
    "fn:contains('tattoo', 'tt')": True,
    "fn:substring-before('tattoo', 'tt')": "ta",
    "fn:substring-after('tattoo', 'tt')": "oo",
    "fn:encode-for-uri('a b')": "a%20b",
    "fn:matches('Tattoo', '^t', 'i')": True,
    "fn:replace('tattoo', 't+', '-')": "-a-oo",
    "fn:concat('a'@en, 1, <urn:b>, true)": "a1urn:btrue",
    "fn:concat('a', BNODE())": None,
    "fn:compare('ab', 'abc')": -1,
    "fn:compare('é', 'z')": 1,
    "fn:normalize-space(' a \\n\\t b ')": "a b",
    "fn:translate('--aébé--', 'éb-é', 'EB')": "aEBE",
    "LANG(fn:translate('a'@en, 'a', 'b'))": "en",
    "fn:not('') && fn:boolean(2) && fn:true() && !fn:false()": True,
    "fn:not(<urn:a>)": None,
    "fn:abs(-2) + fn:ceiling(0.1) + fn:floor(1.9)": 4,
    "fn:round(-2.5)": -2,
    "fn:round(1.125, 2)": 1.13,
    "fn:round(8452, -2)": 8500,
    "fn:round(35.425e0, 2)": 35.42,
    "fn:round(1.5, 99999999999)": 1.5,
    "fn:round(1.5, -99999999999)": 0,
    "fn:round(1e300, 16000)": 10**300,
    "fn:round(1.5, 0.5)": None,
    "STR(fn:round(-0.001e0, 1))": "-0",
    "DATATYPE(fn:round(8452, -2)) = xsd:integer": True,
    "fn:round-half-to-even(2.5)": 2,
    "fn:round-half-to-even(-3.5e0)": -4,
    "fn:round-half-to-even('INF'^^xsd:double, 2)": "INF",
    f"fn:year-from-dateTime({MOMENT})": 2024,
    f"fn:day-from-date(xsd:date({MOMENT}))": 29,
    f"fn:seconds-from-time(xsd:time({MOMENT}))": 5.5,
    f"fn:timezone-from-dateTime({MOMENT})": "-PT5H",
    f"fn:hours-from-dateTime(fn:adjust-dateTime-to-timezone({MOMENT}, 'PT1H'^^xsd:duration))": 19,
    "fn:current-dateTime() = NOW()": True,
    **{f"fn:{part}-from-duration({SPAN})": -amount for part, amount in SPAN_PARTS.items()},
    "math:pi()": math.pi,
    "math:exp10(2)": 100,
    "math:pow(2, -3)": 0.125,
    "math:atan2(1, -1)": math.atan2(1, -1),
    "math:log(0)": "-INF",
    "math:sqrt(-1)": "NaN",
    "math:sqrt('4')": None,
    **{
        f"math:{name}(0.5)": pytest.approx(getattr(math, name)(0.5))
        for name in ("exp", "log", "log10", "sqrt", "sin", "cos", "tan", "asin", "acos", "atan")
    },
}


def test_values(evaluate):
    assert {expression: evaluate(expression) for expression in CASES} == CASES


def test_rounding_to_even_agrees_with_pythons(evaluate):
    random = Random(1)
    for _ in range(200):
        number, digits = Decimal(random.randint(-2000, 2000) * 5) / 1000, random.randint(-1, 3)
        rounded = number.quantize(
            Decimal(10) ** -digits if digits >= 0 else Decimal("1e1"), ROUND_HALF_EVEN
        )
        assert Decimal(evaluate(f"STR(fn:round-half-to-even({number}, {digits}))")) == rounded
        assert evaluate(f"fn:round-half-to-even({number}e0, {digits})") == round(
            float(number), digits
        )


def test_mistakes_are_named(evaluate):
    with pytest.raises(errors.FeatureNotSupported, match="upper-case"):
        evaluate("fn:uppercase('a')")
    with pytest.raises(errors.DataError, match="cannot take 2 arguments"):
        evaluate("fn:abs(1, 2)")


def test_every_function_is_listed():
    code = "".join(path.read_text() for path in (CHECKOUT / "src/sparql/functions").glob("*.c"))
    names = re.findall(r'\{(?:FN|MATH)_NAMESPACE "([\w-]+)"', code)
    page = (CHECKOUT / "docs/reference/sparql-functions.md").read_text()
    assert len(names) > 60
    assert [name for name in names if not re.search(f"`{name}[`(]", page)] == []
