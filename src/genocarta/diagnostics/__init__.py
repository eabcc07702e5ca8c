"""What may be wrong with an ordination: a region, a batch, call rate or a few samples."""
