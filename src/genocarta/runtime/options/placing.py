"""Options of `place`."""

from genocarta.runtime.options.groups import Common


class PlaceOptions(Common):
    pass
