"""Values that carry their IDs and join by them."""
