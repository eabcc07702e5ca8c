"""Figure 2 of Novembre & Stephens (2008): on a line, PCs are sinusoids and biplots are Lissajous curves.

usage: python examples/waves_figure2.py [FOLDER]
"""

from waves_shared import claim, save, simulated

from genocarta.figures.biplots import biplots
from genocarta.figures.pc_maps import pc_maps
from genocarta.spatial.waves import nearest_waves

line = simulated("Line", line=100, random=150, migration=4, loci=2000)
ring = simulated("Ring", ring=100, migration=4, loci=2000)

for maps, orders in ((line, (1, 2, 3, 4)), (ring, (1, 1, 2, 2))):
    for wave, order in zip(nearest_waves(maps), orders, strict=False):
        share = wave.share if wave.orders == ((order,),) else 0
        claim(f"{maps.title}: {wave.axis} in the wave of order {order}", share, at_least=0.7)
save(pc_maps(line, ring, count=4), "figure2")
save(biplots(line, ring), "figure2_biplots")
