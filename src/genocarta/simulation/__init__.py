"""Habitats, and the stepping-stone coalescent on them."""
