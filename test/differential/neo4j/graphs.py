"""Small random graphs, with loops, parallel edges, missing properties and any number of labels."""

from random import Random

LABELS = ["A", "B", "C"]
TYPES = ["R", "S"]
STRINGS = ["''", "'a'", "'ab'", "'b'", "'Ba'"]
DATES = ["date('1999-12-31')", "date('2020-01-31')", "date('2020-02-29')"]
MIXED = ["1", "2", "1.5", "'1'", "'a'", "true", "[1, 2]", "['a']", "[]", "date('2020-01-31')"]

# Each element also has a unique id. No float is whole, so no two values differ only in type.
VALUES = {
    "i": ["-1", "0", "1", "2", "3"],
    "f": ["-0.5", "0.5", "1.5", "2.5"],
    "s": STRINGS,
    "b": ["true", "false"],
    "l": ["[]", "[1]", "[1, 2]", "[3, 1, 1]"],
    "d": DATES,
    "m": MIXED,
}


def properties(random: Random, number: int) -> str:
    chosen = [f"{key}: {random.choice(of)}" for key, of in VALUES.items() if random.random() < 0.7]
    return "{" + ", ".join([f"id: {number}", *chosen]) + "}"


def random_graph(random: Random) -> str:
    """The statement that creates it."""
    size = random.randint(3, 6)
    parts = []
    for number in range(size):
        labels = "".join(
            f":{label}" for label in random.sample(LABELS, random.choice([0, 1, 1, 2, 3]))
        )
        parts.append(f"(n{number}{labels} {properties(random, number)})")
    for number in range(random.randint(size, size + 4)):
        edge = f"[:{random.choice(TYPES)} {properties(random, number)}]"
        parts.append(f"(n{random.randrange(size)})-{edge}->(n{random.randrange(size)})")
    return "CREATE " + ", ".join(parts)
