"""Map projections, sites, great-circle distances and coastlines."""
