"""The populations of Finland's municipalities, as J. Mueller-Gastell (2020) publishes them."""

from analysis.downloading import download
from analysis.populations.files import store_populations

URL = (
    "https://raw.githubusercontent.com/JonasMuellerGastell/FinlandKuntaHarmon/"
    "024b2d349edfb8dc7ce958067ad804295b8ead62/Data/Demographics1880_1974.csv"
)
SHA256 = "6b8d87cce019f7cb846712f7e58a79c8910120e128318c1a23800525e542f1b9"
CREDIT = "J. Mueller-Gastell (2020), FinlandKuntaHarmon (GPL-3.0)"
YEARS = range(1880, 1926)


def fetch(url: str) -> str:
    return f"{store_populations(download(url, SHA256), CREDIT, YEARS)} Source: {CREDIT}."
