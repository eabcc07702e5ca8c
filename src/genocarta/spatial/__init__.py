"""What distance alone does to a genetic map."""
