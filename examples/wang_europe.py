"""Figures 1 and 2 of Wang et al. (2010): genes and geography in Europe.

The data are the paper's own: the PC scores of 1,387 people in POPRES (Novembre et al. 2008).

usage: python examples/wang_europe.py [FOLDER]
"""

from functools import partial

import pandas as pd
from wang_shared import output, public_data

import genocarta

people = public_data() / "popres/samples.tsv"
countries = pd.read_table(public_data() / "popres/countries.tsv", index_col="country")
# Everyone stands at their country's position. The paper's numbers need Switzerland's to be that of the
# Swiss-Italian sample, as it is in this table.
by_country = pd.read_table(people, dtype=str)[["sample", "country"]]
by_country = by_country.join(countries[["longitude", "latitude"]], on="country")

compare = partial(genocarta.compare, people, axes="-PC2,PC1")
print(compare(samples=by_country, group_by="country", projection="gall-peters", out=output("europe")))

variants = {
    "countries, unprojected": {"samples": by_country, "group_by": "country", "projection": "none"},
    "individuals, unprojected": {"samples": people, "level": "individual", "projection": "none"},
    "individuals, Gall-Peters": {"samples": people, "level": "individual", "projection": "gall-peters"},
}
for name, options in variants.items():
    print(f"{name}: {compare(**options).procrustes.rotation_degrees:.3f} degrees")
