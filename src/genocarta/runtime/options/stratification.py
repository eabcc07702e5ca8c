"""Options of the stratification commands."""

from genocarta.runtime.options.groups import Common


class StratificationOptions(Common):
    pass
