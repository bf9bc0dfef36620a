"""Regular expressions mean what XPath says in SPARQL, and what Java says in Gremlin."""

import json
import random
import shutil
import string
import subprocess
import time
from pathlib import Path

import psycopg
import pytest

from support import Missing
from support.database import column, connect_again, value

SPARQL_REGEX = "SELECT (REGEX(?text, ?pattern, ?flags) AS ?found) {}"
SPARQL_REPLACE = "SELECT (REPLACE(?text, ?pattern, ?by) AS ?found) {}"


@pytest.fixture(scope="module")
def graphs(module_database):
    module_database.execute("SELECT graph_create('p'), graph_create('r', 'rdf')")
    return module_database


def in_sparql(connection, text, pattern, flags=""):
    """None for a type error."""
    query = "SELECT * FROM sparql_rows('r', %s, %s) AS (found boolean)"
    parameters = json.dumps({"text": text, "pattern": pattern, "flags": flags})
    return value(connection, query, SPARQL_REGEX, parameters)


def matching_in_gremlin(connection, texts, pattern):
    query = "SELECT gremlin('p', 'g.inject(texts).unfold().is(regex(pattern))', %s)"
    return column(connection, query, json.dumps({"texts": texts, "pattern": pattern}))


def in_gremlin(connection, text, pattern):
    return bool(matching_in_gremlin(connection, [text], pattern))


# A pattern, its flags, texts that it matches and texts that it does not.
XPATH = [
    (r"\s[0-9]", "", ["total\r\n42"], ["total42"]),
    (r"^b", "m", ["a\nb", "a\r\nb"], ["a\rb", "a\u2028b", "a\x85b"]),
    (r"a$", "m", ["a\nb", "a", "a\n"], ["a\rb", "a\r\nb"]),
    (r"a$", "", ["a"], ["a\n"]),
    (r"^$", "m", ["", "a\n\nb"], ["a\n"]),
    (r"\n$", "m", ["a\n\n"], ["a\n"]),
    (r"^*a", "", ["ba"], []),
    (r"a.b", "", ["a\u2028b", "a😀b"], ["a\nb", "a\rb"]),
    (r"a.b", "s", ["a\nb", "a\rb"], ["a\r\nb"]),
    (r"\s", "", [" ", "\t", "\n", "\r"], ["\xa0", "\f", "\v", "\x85", "\u2003"]),
    (r"[^\S]", "", [" "], ["\xa0", "a"]),
    (r"[\S\n]", "i", ["\xa0", "\n"], [" "]),
    (r"\w", "", ["é", "7", "+", "$", "\u0301"], ["_", "-", " ", "\t"]),
    (r"[\W]", "", ["_", " "], ["+", "a"]),
    (r"\d", "", ["7", "٣"], ["²"]),
    (r"^\i\c*$", "", ["_a-1.b", ":é", "a·"], ["1a", "-a", "ª", "a b"]),
    (r"[\I]", "", ["1"], ["a"]),
    (r"[^\C1]", "", ["a"], ["1", " "]),
    (r"\p{Lu}", "i", ["A"], ["a"]),
    (r"\P{Lu}", "i", ["a"], ["A"]),
    (r"[b\p{Lu}]", "i", ["A", "b", "B"], ["a"]),
    (r"[^b\p{Ll}]", "i", ["A"], ["a", "B"]),
    (r"\p{IsBasicLatin}", "i", ["k"], ["\u212a"]),
    (r"[A-Z]", "i", ["k", "\u212a"], ["é"]),
    (r"[A-Z-[IO]]", "i", ["a"], ["i", "O"]),
    (r"[^Q]", "i", ["a"], ["q"]),
    (r"[^a-z-[0-9]]", "", ["A"], ["a", "1"]),
    (r"[a-z-[a-f-[c]]]", "", ["c", "g"], ["a"]),
    (r"[-a][a-]", "", ["--"], ["bb"]),
    (r"\p{IsEthiopic}\P{IsGreek}", "", ["ሀa"], ["ሀβ", "aa"]),
    (r"\p{IsHighSurrogates}", "", [], ["😀"]),
    (r"([md])[aeiou]\1", "i", ["Mum", "DAD"], ["mud"]),
    (r"^(a)?b\1c$", "", ["bc", "abac"], ["abc"]),
    (r"^(a)\10$", "", ["aa0"], ["a\b"]),
    (r"hello\ sworld #", "x", ["hello world#"], ["hello world"]),
    (r"a[ ]\p{ Lu }{1, 2}", "x", ["a B"], ["aB"]),
    (r"a. (", "qix", ["A. ("], ["ab ("]),
    (r".*b|c", "", ["a\nab", "ac"], ["a\na"]),
    (r"(?i)é(?=\b)", "", ["É"], ["Éa"]),
]


@pytest.mark.parametrize("pattern, flags, matches, others", XPATH)
def test_xpath(graphs, pattern, flags, matches, others):
    found = {text: in_sparql(graphs, text, pattern, flags) for text in matches + others}
    assert found == {text: text in matches for text in found}


@pytest.mark.parametrize(
    "pattern", ["(", ")", "[a", "[]", "[b-a]", "[a-[b]c]", "\\", r"\y", r"\p{IsNone}", r"(a)\2"]
)
def test_a_malformed_pattern_is_a_type_error(graphs, pattern):
    assert in_sparql(graphs, "a", pattern) is None


@pytest.mark.parametrize(
    "text, pattern, by, expected",
    [
        ("a\r\nb\r\n", r"\s", "_", "a__b__"),
        ("a\r\nb", r"[^\r]b", "_", "a\r_"),
        ("é😀é", "(😀)|(x)", "[$2$1]", "é[😀]é"),
        ("a,b,c\nd,", ".*?,", "_", "__c\n_"),
    ],
)
def test_replace(graphs, text, pattern, by, expected):
    query = "SELECT * FROM sparql_rows('r', %s, %s) AS (found text)"
    parameters = json.dumps({"text": text, "pattern": pattern, "by": by})
    assert value(graphs, query, SPARQL_REPLACE, parameters) == expected


JAVA_ITEMS = r"""a A k é É 1 _ . . ^ $ $ \Z \z \A \b \B \s \S \w \W \d \D \h \v (?>\R) \R\n \n \r \. \u00e9
    \uD83D\uDE00 \0101 \x41 \x{1F600} \cJ \Qa.\E [a-k] [^a] []a] [a-] [^\W1] [a[^\d]] [\w&&[^a-j]]
    [^a-z&&[k]] [\Q]\E] [\S\n] [é] [\uD800-\uDBFF] \p{Lu} \pL \P{Ll} \p{IsL} \p{gc=Nd} \p{Lower}
    \p{Alpha} \p{Punct} \p{Space} \p{Graph} \p{XDigit} \p{IsAlphabetic} \p{IsLatin} \p{sc=Greek}
    \p{InGreek} \p{IsWhite_Space} \p{IsUppercase} \p{javaLowerCase} \p{javaWhitespace} (a|A)\1
    (?<n>\w)\k<n> (?<!\r) (?=\n) .* (.*)"""
JAVA_FLAGS = ["", "", "", "(?i)", "(?m)", "(?s)", "(?iu)", "(?U)", "(?d)", "(?dm)", "(?x) "]
JAVA_TEXTS = ["", "\r\n", "a\r\n", "a\r\n1", "a\n\n", "aA", "a."] + [
    form.format(character)
    for character in "aAkK\u212aéÉβ1٣_$]- \xa0\n\r\v\x85\u2028😀"
    for form in ("{0}", "a{0}", "{0}a", "{0}{0}")
]


def random_java_pattern(generator):
    items = generator.sample(JAVA_ITEMS.split(), generator.randint(1, 3))
    forms = ["{}"] * 6 + ["(?:{})+", "(?:{})?", "(?i:{})", "(?-i){}", "{}|"]
    return generator.choice(JAVA_FLAGS) + "".join(generator.choice(forms).format(i) for i in items)


def test_gremlin_agrees_with_java(graphs, long):
    if not shutil.which("java"):
        raise Missing("java is not installed: run scripts/setup all")
    generator = random.Random(1)
    patterns = [flags + item for flags in set(JAVA_FLAGS) for item in JAVA_ITEMS.split()]
    patterns += [random_java_pattern(generator) for _ in range(20_000 if long else 1000)]
    texts = sorted(set(JAVA_TEXTS))
    lines = [" ".join(text.encode().hex() for text in texts), *(p.encode().hex() for p in patterns)]
    program = Path(__file__).with_name("peers") / "FindPatterns.java"
    verdicts = subprocess.check_output(["java", program], input="\n".join(lines), text=True).split()
    wrong = {}
    for pattern, found in zip(patterns, verdicts, strict=True):
        expected = {text for text, verdict in zip(texts, found, strict=True) if verdict == "1"}
        differing = expected ^ set(matching_in_gremlin(graphs, texts, pattern))
        if r"\b" in pattern.lower():  # from Java 19 on, it knows only ASCII
            differing = {text for text in differing if text.isascii()}
        if differing:
            wrong[pattern] = sorted(differing)[:3]
    assert wrong == {}


def words(count):
    generator = random.Random(1)
    return ["".join(generator.choices(string.ascii_lowercase, k=9)) for _ in range(count)]


@pytest.mark.parametrize("matches", [in_sparql, in_gremlin])
class TestLargeInputs:
    @pytest.mark.parametrize("count", [1000, 3200])
    def test_many_words(self, graphs, matches, count):
        pattern, text = "|".join(words(count)), "lorem ipsum " * 250
        assert not matches(graphs, text, pattern)
        assert matches(graphs, text + words(count)[-1], pattern)

    def test_a_pattern_of_the_greatest_length(self, graphs, matches):
        assert matches(graphs, "a" * 32768, "a" * 32768)
        assert matches(graphs, "a" * 32768, "." * 32768)

    @pytest.mark.parametrize("pattern", [r"^(.|\n)*$", r"^[\s\S]*$", r"^(\w+\s?)*$"])
    def test_a_group_repeats_over_a_long_text(self, graphs, matches, pattern):
        assert matches(graphs, "some text\n" * 200_000, pattern)

    @pytest.mark.parametrize("pattern", [".*needle.*", "(?i).*needle", "(.*)needle"])
    def test_a_leading_wildcard_takes_linear_time(self, graphs, matches, pattern):
        assert not matches(graphs, "needs hay " * 40_000, pattern)

    def test_backtracking_is_held_to_the_memory_limit(self, graphs, matches):
        with pytest.raises(psycopg.errors.OutOfMemory), graphs.transaction():
            graphs.execute("SET LOCAL graticule.memory_limit = '16MB'")
            matches(graphs, "some text\n" * 100_000, r"^((.)|\n)*$")

    @pytest.mark.parametrize(
        "pattern", ["((ab?){1000}c){60000}", "(?iu)" + "[ -😀]" * 4000], ids=["repeats", "ranges"]
    )
    def test_what_is_dear_to_compile_is_refused(self, graphs, matches, pattern):
        pattern = pattern.replace("(?iu)", "(?i)") if matches is in_sparql else pattern
        with pytest.raises(psycopg.errors.ProgramLimitExceeded):
            matches(graphs, "a", pattern)


@pytest.mark.parametrize("setting", ["transaction_timeout", "client_connection_check_interval"])
def test_a_long_match_ends_with_its_session(graphs, setting):
    if value(graphs, "SELECT current_setting(%s, true)", setting) is None:
        pytest.skip(f"this PostgreSQL has no {setting}")
    call = """SELECT gremlin('p', 'g.inject(x).is(regex("[a-z]*+[0-9]"))',
                             jsonb_build_object('x', repeat('a', 1000000)))"""
    with connect_again(graphs) as client:
        pid = client.info.backend_pid
        client.execute(f"SET {setting} = '500ms'")
        client.pgconn.send_query(call.encode())
        time.sleep(0.3)
        client.close()
    deadline = time.monotonic() + 5
    while column(graphs, "SELECT 1 FROM pg_stat_activity WHERE pid = %s", pid):
        assert time.monotonic() < deadline
        time.sleep(0.05)
