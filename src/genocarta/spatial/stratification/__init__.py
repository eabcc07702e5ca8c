"""How far population structure inflates association tests, and how many PCs undo it."""
