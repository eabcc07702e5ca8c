"""What the spatial null gives."""


class SpatialNull:
    pass
