"""The long form of the comparison with PostGIS: scripts/python -m differential.postgis."""

import argparse
import re
import sys
from collections import Counter, defaultdict

from differential.postgis import differences, is_reference_version, real_pairs
from differential.postgis.difference import Difference
from support.database import fresh_database
from support.geometries import curved_pairs, random_pairs
from support.geometry_calls import CALLS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=1000, help="random pairs of geometries")
    parser.add_argument("--real", type=int, default=50, help="pairs from the real data")
    parser.add_argument(
        "--curved", type=int, default=200, help="random pairs with curves and surfaces"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", type=int, default=1, help="examples for each call")
    parser.add_argument("-k", default="", help="only the calls that match this expression")
    options = parser.parse_args()
    calls = [call for call in CALLS if re.search(options.k, call)]
    pairs = random_pairs(options.seed, options.cases) + real_pairs(options.seed, options.real)
    pairs += curved_pairs(options.seed, options.curved)
    known: Counter[str] = Counter()
    unknown: dict[str, list[Difference]] = defaultdict(list)
    with fresh_database(postgis=True) as connection:
        if not is_reference_version(connection):
            print("Nothing compared: this needs PostGIS 3.6 or later.")
            return 0
        for difference, reason in differences(connection, calls, pairs):
            if reason:
                known[reason] += 1
            else:
                unknown[difference.call].append(difference)
    for call, found in unknown.items():
        print(f"{call}: {len(found)}")
        for difference in sorted(found, key=lambda each: len(str(each)))[: options.show]:
            print(difference)
    print(f"{len(calls) * len(pairs)} calls; documented differences: {dict(known)}")
    print(f"undocumented differences: {sum(map(len, unknown.values()))}")
    return 1 if unknown else 0


sys.exit(main())
