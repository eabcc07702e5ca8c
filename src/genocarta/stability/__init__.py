"""How far a map can be trusted: resampled loci, groups left out, and quality cut-offs."""
