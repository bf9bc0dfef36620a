"""Compares our Gremlin with TinkerGraph's, and with itself, on random graphs and traversals."""
