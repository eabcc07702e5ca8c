"""Simulated studies that `genocarta simulate` cannot make, for checks of statistical behaviour."""
