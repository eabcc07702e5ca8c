"""The spatial null: which PCs are more than distance, and which samples are out of place."""
