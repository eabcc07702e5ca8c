"""Every option is defined once, as a dataclass field. Functions, commands and help are built from it."""
