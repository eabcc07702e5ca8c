"""How closely maps match geography and each other."""
