"""Bytes and lines from files, and room for them on disk."""
