"""Paths of every mode and selector are those that listing all walks in Python gives."""

from collections import Counter, defaultdict
from random import Random

import pytest

from support.database import value
from support.graphs import cypher

NODES = 7
ARROWS = {"right": ("-", "->"), "left": ("<-", "-"), "both": ("-", "-")}

# Whether it counts groups, and how many.
SELECTORS = {
    "": (True, None), "ANY SHORTEST": (False, 1), "ALL SHORTEST": (True, 1), "SHORTEST 3": (False, 3),
    "SHORTEST 2 GROUPS": (True, 2),
}  # fmt: skip


def fill(database, random, count):
    edges = [(i, random.randrange(NODES), random.randrange(NODES)) for i in range(count)]
    value(database, "SELECT graph_create('g')")
    cypher(database, "g", f"UNWIND range(0, {NODES - 1}) AS i CREATE ({{id: i}})")
    create = (
        "UNWIND $edges AS e MATCH (a {id: e[1]}), (b {id: e[2]}) CREATE (a)-[:E {id: e[0]}]->(b)"
    )
    cypher(database, "g", create, edges=edges)
    if count > 8:  # With many types, a relationship of any type is found in another way.
        retype = "MATCH (a)-[e {{id: {0}}}]->(b) DELETE e CREATE (a)-[:T{0} {{id: {0}}}]->(b)"
        cypher(database, "g", ";".join(retype.format(i) for i in range(count)))
    return edges


def obeys(mode, nodes, edges):
    inner = nodes[1:] if mode == "SIMPLE" and nodes[0] == nodes[-1] else nodes
    if mode in ("SIMPLE", "ACYCLIC") and len(set(inner)) < len(inner):
        return False
    return mode == "WALK" or len(set(edges)) == len(edges)


def extend(graph, paths, mode, direction, banned_edge, banned_node):
    for nodes, edges in paths:
        for edge, source, target in graph:
            forward = {target} if source == nodes[-1] and direction != "left" else set()
            backward = {source} if target == nodes[-1] and direction != "right" else set()
            for node in forward | backward:
                path = (*nodes, node), (*edges, edge)
                if edge != banned_edge and node != banned_node and obeys(mode, *path):
                    yield path


def random_segment(random, mode, number):
    """Its text, its hops, and how often they repeat."""
    hops, text = [], "()"
    for i in range(random.choice([1, 1, 1, 2])):
        direction = random.choice(list(ARROWS))
        edge, node = random.choice([None, None, 0]), random.choice([None, None, None, 1])
        edge_test = f"e{number}{i} WHERE e{number}{i}.id <> 0" if edge is not None else ""
        node_test = f"n{number}{i} WHERE n{number}{i}.id <> 1" if node is not None else ""
        text += f"[{edge_test}]".join(ARROWS[direction]) + f"({node_test})"
        hops.append((direction, edge, node))
    if random.random() < 0.2:
        return text, hops, 1, 1
    least, most = random.choice([(0, 2), (1, 2), (1, 3), (2, 3), (0, 99), (1, 99), (1, 99)])
    most = min(most, 2) if mode == "WALK" else most
    return f"({text}){{{least},{most if most < 99 else ''}}}", hops, least, most


def all_paths(graph, mode, segments):
    paths = [((node,), ()) for node in range(NODES)]
    for _, hops, least, most in segments:
        current, paths = paths, paths * (least == 0)
        for rounds in range(1, most + 1):
            for hop in hops:
                current = list(extend(graph, current, mode, *hop))
            paths += current * (rounds >= least)
    return paths


def selected_lengths(paths, by_groups, count):
    lengths = defaultdict(list)
    for nodes, edges in paths:
        lengths[nodes[0], nodes[-1]].append(len(edges))
    return Counter(
        (*ends, length)
        for ends, each in lengths.items()
        for length in (each if by_groups else sorted(each)[:count])
        if not by_groups or length in sorted(set(each))[:count]
    )


@pytest.mark.parametrize(("seed", "edges"), [(0, 6), (1, 8), (2, 9)])
def test_paths_agree_with_a_model(database, long, seed, edges):
    random = Random(seed)
    graph = fill(database, random, edges)
    for _ in range(2000 if long else 70):
        mode = random.choice(["", "", "TRAIL", "WALK", "SIMPLE", "ACYCLIC"])
        selector = random.choice(list(SELECTORS))
        segments = [random_segment(random, mode, i) for i in range(random.choice([1, 1, 2]))]
        prefix = f"{selector.removesuffix('GROUPS')} {mode} {'GROUPS' * ('GROUPS' in selector)}"
        before, last = random.choice([("", "b"), ("MATCH (b)", "b"), ("MATCH (a), (b)", "b"), ("", "a")])  # fmt: skip
        match = (
            f"{before} WITH * MATCH p = {prefix} (a) {' '.join(s[0] for s in segments)} ({last})"
        )
        paths = [p for p in all_paths(graph, mode, segments) if last == "b" or p[0][0] == p[0][-1]]
        expected = selected_lengths(paths, *SELECTORS[selector])

        def ask(result, match=match):
            return [row["r"] for row in cypher(database, "g", f"{match} RETURN {result} AS r")]

        found = ask("[[n IN nodes(p) | n.id], [e IN relationships(p) | e.id]]")
        assert Counter((tuple(n), tuple(e)) for n, e in found) <= Counter(paths), match
        assert Counter((n[0], n[-1], len(e)) for n, e in found) == expected, match
        assert Counter(map(tuple, ask(f"[a.id, {last}.id, length(p)]"))) == expected, match
        pairs = sorted(map(tuple, ask(f"DISTINCT [a.id, {last}.id]")))
        assert pairs == sorted({key[:2] for key in expected}), match
