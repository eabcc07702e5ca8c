"""The layouts, labels and values of distance matrices."""
