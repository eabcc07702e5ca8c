"""Sections in, one HTML file out."""
