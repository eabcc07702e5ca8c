"""Options of the simulation commands."""

from genocarta.runtime.options.groups import Common


class SimulateOptions(Common):
    pass


class ExpectOptions(Common):
    pass
