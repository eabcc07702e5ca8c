"""A result in, a matplotlib figure out."""
