"""What the tests and benchmarks share: the private server, outside data and the suite runner."""

from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]


class Missing(Exception):
    """Something optional is not on this machine. A test skips, except in CI, where it fails."""
