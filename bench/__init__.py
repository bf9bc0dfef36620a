"""Graticule and its peers, measured side by side. docs/evidence/benchmarks.md gives the method."""
