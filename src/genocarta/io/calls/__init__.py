"""Alleles and amounts, from any format, into genotypes."""
