"""A reader for each format of genotypes."""
