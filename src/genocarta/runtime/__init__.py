"""Errors, options, progress, threads and provenance. Light enough for `--help` to import."""
