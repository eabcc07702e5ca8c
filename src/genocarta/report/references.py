"""The works that a methods paragraph may cite, by the text that cites them."""

REFERENCES = {
    "Cailliez 1983": "Cailliez F (1983). The analytical solution of the additive constant problem. "
    "Psychometrika 48:305–308.",
    "Devlin & Roeder 1999": "Devlin B, Roeder K (1999). Genomic control for association studies. "
    "Biometrics 55:997–1004.",
    "Escoufier 1973": "Escoufier Y (1973). Le traitement des variables vectorielles. Biometrics 29:751–760.",
    "Gower 1966": "Gower JC (1966). Some distance properties of latent root and vector methods used in "
    "multivariate analysis. Biometrika 53:325–338.",
    "Gower 1975": "Gower JC (1975). Generalized Procrustes analysis. Psychometrika 40:33–51.",
    "Hudson et al. 1992": "Hudson RR, Slatkin M, Maddison WP (1992). Estimation of levels of gene flow from "
    "DNA sequence data. Genetics 132:583–589.",
    "Lingoes 1971": "Lingoes JC (1971). Some boundary conditions for a monotone analysis of symmetric "
    "matrices. Psychometrika 36:195–203.",
    "Manichaikul et al. 2010": "Manichaikul A, Mychaleckyj JC, Rich SS, Daly K, Sale M, Chen WM (2010). "
    "Robust relationship inference in genome-wide association studies. Bioinformatics 26:2867–2873.",
    "Mantel 1967": "Mantel N (1967). The detection of disease clustering and a generalized regression "
    "approach. Cancer Research 27:209–220.",
    "Nei 1972": "Nei M (1972). Genetic distance between populations. American Naturalist 106:283–292.",
    "Novembre & Stephens 2008": "Novembre J, Stephens M (2008). Interpreting principal component analyses of "
    "spatial population genetic variation. Nature Genetics 40:646–649. doi:10.1038/ng.139",
    "Patterson et al. 2006": "Patterson N, Price AL, Reich D (2006). Population structure and eigenanalysis. "
    "PLoS Genetics 2:e190.",
    "Wang et al. 2010": "Wang C, Szpiech ZA, Degnan JH, Jakobsson M, Pemberton TJ, Hardy JA, Singleton AB, "
    "Rosenberg NA (2010). Comparing spatial maps of human population-genetic variation using Procrustes "
    "analysis. Statistical Applications in Genetics and Molecular Biology 9:13. doi:10.2202/1544-6115.1493",
}


def cited_in(text: str) -> list[str]:
    return sorted(reference for citation, reference in REFERENCES.items() if citation in text)
