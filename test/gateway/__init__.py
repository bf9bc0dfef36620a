"""Tests of graticule-gateway."""
