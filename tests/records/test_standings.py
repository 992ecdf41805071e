from records.filters.selection import Selection
from records.standings import STANDINGS, standing_of
from tests.factories import make_records

TITLES = {
    "maid": ["Piika", "Pig.", "Tjenstepigan", "piikatyttö"],
    "farmhand": ["DRÄNG", "St. drg", "Renkipoika"],
    "lodger": ["Inh. dr", "Loistyttö"],
    "tenant": ["Torp:son", "Trptr"],
    "farmer": ["Bn dott.", "Talonpoika", "Tal:"],
    "artisan": ["Räätälin oppilas", "Hattmakare"],
    "wife": ["Waim:", "Hu"],
    "child": ["Poika", "Äpärälapsi"],
    "other": ["Pigmentti", "Huutolainen", "?"],
    "": [""],
}


def test_python_and_the_database_group_titles_alike(db):
    make_records([{"title": title} for titles in TITLES.values() for title in titles])
    for standing, titles in TITLES.items():
        assert {standing_of(title) for title in titles} == {standing}
    for standing in STANDINGS:
        found = Selection({"standing": standing}).records().order_by("pk").values_list("title", flat=True)
        assert list(found) == TITLES.get(standing, [])
