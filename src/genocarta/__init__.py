"""Genetic maps, and how closely they match geography or each other."""
