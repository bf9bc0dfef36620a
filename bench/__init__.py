"""Graticule and its peers, measured side by side. docs/benchmarks.md gives the method."""
