"""From genotypes to a map."""
