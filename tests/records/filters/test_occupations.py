from tests.factories import make_records

TITLES = ["Piika", "Rengintytär", "Renki", "Insinööri", "Asevelvollinen", "Inh. dr", ""]


def test_titles_are_filtered_and_downloaded_by_their_codes(db, client):
    make_records([{"title": title} for title in TITLES])
    for filters, expected in {
        "standing=farmhand": ["Rengintytär", "Renki"],
        "standing=soldier": [],
        "hisco=62120,02": ["Piika", "Insinööri"],
        "hisclass=12&hisco_relation=own": ["Renki"],
        "hisco_relation=child": ["Rengintytär", "Inh. dr"],
        "occupation_status=conscript,lodger": ["Asevelvollinen", "Inh. dr"],
    }.items():
        found = client.get(f"/api/v1/records/?{filters}").json()["results"]
        assert [record["title"] for record in found] == expected, filters
    assert b'"02000",2,' in client.get("/api/v1/records.csv?hisco=0").getvalue()
    assert list(client.get("/api/v1/records/?hisco=6x&hisclass=13").json()["errors"]) == ["hisco", "hisclass"]
