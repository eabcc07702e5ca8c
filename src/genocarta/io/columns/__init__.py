"""What the columns of a table hold: IDs, groups, coordinates, axes or calls."""
