import pytest

from tests.factories import make_book, make_record, make_records

NAMES = "//table//th[@scope = 'row']/a"


def submitted(page):
    """What the form would send if the visitor pressed Search."""
    (form,) = page.tree.xpath("//form[@role = 'search']")
    return {name: value for name, value in form.form_values() if value}


def test_exact_matches_come_first_under_their_own_heading(scanned, visit):
    scanned()
    page = visit("/records/", q="Johan Tikkanen")
    assert page.texts(NAMES) == ["Torpare Johan Andersson Tikkanen", "Renki Juho Antinpoika Tikkanen"]
    assert len(page.texts("//tr[@class = 'group']")) == 2
    assert page.texts("//mark") == ["Johan", "Tikkanen", "Juho", "Tikkanen"]
    assert len(visit("/records/", q="Johan Tikkanen", exact="true").texts(NAMES)) == 1


def test_a_match_in_the_plain_reading_or_the_households_surname_is_explained(db, visit):
    make_records(
        [
            {"name_text": "Anna Korhonen", "name_plain": "Anna Ryynänen"},
            {"name_text": "tytär Liisa", "surname": "Ryynänen"},
        ]
    )
    text = visit("/records/", q="Ryynänen").text
    assert "Letter by letter: Anna Ryynänen" in text
    assert "Surname of the household: Ryynänen" in text


def test_markup_in_any_part_of_a_row_stays_text(db, visit):
    tag = "<u>x</u>"
    make_record(
        name_text=f"Anna {tag}",
        name_plain=f"Anna Ryynänen {tag}",
        **dict.fromkeys(("surname", "notes"), f"Ryynänen {tag}"),
        **dict.fromkeys(("village", "place_text"), tag),
        place=None,
    )
    page = visit("/records/", q="Ryynänen")
    assert not page.tree.xpath("//u")
    assert page.text.count(tag) == 6


def test_unused_fields_and_other_sites_tags_are_dropped_from_the_address(db, client):
    assert client.get("/records/?q=Juho&parish=&year_min=").url == "/records/?q=Juho"
    assert client.get("/records/?q=Juho&fbclid=x&utm_source=y&igsh=z").url == "/records/?q=Juho"
    assert client.get("/records/?q=").url == "/records/"


def test_the_form_keeps_every_filter_even_those_without_a_control(scanned, visit):
    scanned()
    filters = {
        "q": "Juho",
        "exact": "true",
        "parish": "pielavesi",
        "place": "kuopio,keitele",
        "direction": "out",
    }
    filters |= {
        "year_min": "1870",
        "birth_date": "24.3.1861",
        "stage": "usable",
        "age_min": "0",
        "order": "year",
    }
    assert submitted(visit("/records/", **filters)) == filters


def test_a_chip_removes_its_filter_alone(scanned, visit):
    scanned()
    page = visit("/records/", place="kuopio", near="pielavesi", radius_km=10)
    assert page.link("Near") == "?place=kuopio"
    assert len(visit("/records/" + page.link("Kuopio")).texts(NAMES)) == 3


def test_paging_reaches_every_record_once_and_downloads_take_the_whole_selection(db, visit, client):
    records = make_records([{"name_text": f"Juho {n}"} for n in range(120)] + [{"direction": "in"}])
    page = visit("/records/", direction="out")
    assert "120 records" in page.text
    names = page.texts(NAMES)
    while following := page.tree.xpath("//a[@rel = 'next']/@href"):
        page = visit("/records/" + following[0])
        names += page.texts(NAMES)
    assert names == [record.name_text for record in records[:120]]
    assert len(client.get(page.link("CSV")).getvalue().splitlines()) == 121


def test_a_long_list_is_counted_only_where_that_is_quick(db, visit, django_assert_max_num_queries):
    make_records([{"place_id": "kuopio"}] * 1001)
    with django_assert_max_num_queries(25):
        assert "More than 1,000 records" in visit("/records/", q="Juho").text
    assert "1,001 records" in visit("/records/", parish="pielavesi").text


@pytest.mark.parametrize(
    ("query", "named"),
    [
        ({"year_min": "abc"}, "From year"),
        ({"year_min": 1900, "year_max": 1800}, "To year"),
        ({"parish": "atlantis"}, "Parish"),
        ({"place": "a\0b"}, "Other place"),
        ({"age_min": "x"}, "Age from"),
        ({"cursor": "x"}, "Pages"),
        ({"q": "a\0b"}, "Name"),
        ({"q": "a" * 2000}, "Name"),
    ],
)
def test_a_bad_value_is_named_and_no_results_are_shown(db, visit, query, named):
    make_record()
    page = visit("/records/", status=400, **query)
    assert page.texts("//*[@role = 'alert']//strong") == [f"{named}:"]
    assert not page.texts(NAMES)


@pytest.mark.parametrize(
    ("records", "said"), [(2, "10. Males: 4. Females: 6."), (60, "300. Males: 120. Females: 180.")]
)
def test_a_list_gives_its_total_of_persons(db, visit, records, said):
    make_records([{"males": 2, "females": 3}] * records + [{"year": 1881}])
    assert visit("/records/", year=1880).texts("//*[@id = 'movers']") == [f"Persons: {said}"]


def test_text_stays_text(db, visit):
    text = 'Juho <b id="x">Tikkanen</b>'
    record = make_record(make_book(title=text), name_text=text, place_text=text, written={"name": text})
    for page in (visit("/records/", q=text), visit(f"/records/{record.pk}/")):
        assert text in page.text
        assert not page.tree.xpath("//b")


def test_a_search_that_finds_nothing_offers_the_other_parishs_books(db, visit):
    make_record(direction="out", place_id="kuopio")
    page = visit("/records/", q="Juho", parish="kuopio", direction="in")
    assert visit("/records/" + page.link("other end of the move")).texts(NAMES)


def test_empty_pages_say_what_to_do(visit):
    assert "No books have been added yet" in visit("/records/").text
    make_record()
    page = visit("/records/", q="Johan", exact="true")
    assert "No records found" in page.text
    assert visit("/records/" + page.link("Allow other spellings")).texts(NAMES)
