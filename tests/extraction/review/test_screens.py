import pytest
from django.contrib.auth.models import User

from extraction.jobs.waiting import work_here
from extraction.review.models import QueuedCell
from records.models import Correction, PageCheck
from tests.support.ledger import PLACE, ledger, publish_ledger, read_again

WORDS, TYPING, STEP_BACK = "/review/words/?kind=place", "/review/typing/", "/review/step-back/?kind=place"


def screen(client, url=WORDS):
    """The cells on the next screen, and the form that a browser would send for them."""
    context = client.get(url).context
    cells = [cell for _, cell in context["cells"]]
    form = {"cell": [cell.pk for cell in cells], "word": context["word"], "shown_word": context["word"]}
    return cells, form | {f"text-{cell.pk}": cell.text for cell in cells}


def places(opening):
    work_here()
    return list(opening.records.order_by("position").values_list("place", flat=True))


def standing():
    return sorted(Correction.objects.filter(state="standing").values_list("row", "text", "author__username"))


def test_the_doubtful_place_on_which_most_records_rest_comes_first(opening, aino):
    cells, form = screen(aino)
    assert form["word"] == "Xqzw"
    assert [(cell.row, cell.records) for cell in cells] == [(4, 4), (9, 1)]


def test_a_misread_year_comes_before_any_place_and_mends_its_page(db, aino):
    opening = publish_ledger(["Xqzw", "Kuopioon", "Kuopioon"], year="1088")
    cells, form = screen(aino, "/review/words/")
    assert (form["word"], cells[0].records) == ("Vuonna 1088", 3)
    aino.post("/review/words/", form | {"word": "Vuonna 1883"})
    work_here()
    assert set(opening.records.values_list("year", flat=True)) == {1883}


def test_different_misreadings_of_one_place_share_a_screen(db, aino):
    publish_ledger(["Kuopioon", "Kuopiosn", "Kuepioon"], confidence=0.5)
    aino.post(WORDS, screen(aino)[1])
    assert standing() == [(row, "Kuopioon", "aino") for row in (1, 2, 3)]


def test_a_screen_has_at_most_twelve_crops_and_the_rest_follow(db, aino):
    publish_ledger(["Xqzw"] * 14)
    cells, form = screen(aino)
    assert len(cells) == 12
    aino.post(WORDS, form)
    assert len(screen(aino)[0]) == 2


def test_odd_crops_go_to_be_typed_and_the_others_are_confirmed(opening, aino):
    (first, _), form = screen(aino)
    aino.post(WORDS, form | {"odd": [first.pk]})
    assert standing() == [(9, "Xqzw", "aino")]
    work_here()  # the mark outlives interpreting again
    assert aino.get(TYPING).context["cell"] == first

    aino.post(TYPING, {"cell": first.pk, "text": "Nilsiään"})
    assert places(opening)[3:7] == ["nilsia"] * 4
    assert aino.get(TYPING).context["cell"] is None
    assert screen(aino)[1]["word"] != "Xqzw"


def test_retyping_the_word_corrects_the_whole_screen_and_can_be_undone(opening, aino):
    before = places(opening)
    aino.post(WORDS, screen(aino)[1] | {"word": "Nilsiään"})
    assert places(opening).count("nilsia") == 5

    assert len(screen(aino, aino.post(STEP_BACK).url)[0]) == 2
    assert places(opening) == before
    assert {(c.state, c.closed_by.username) for c in Correction.objects.all()} == {("undone", "aino")}


def test_an_enter_too_many_does_not_wipe_a_cell(opening, aino):
    (first, _), form = screen(aino)
    aino.post(WORDS, form | {"odd": form["cell"]})
    assert "Nothing was typed" in aino.post(TYPING, {"cell": first.pk, "text": " "}, follow=True).text
    aino.post(TYPING, {"cell": first.pk, "illegible": ""})
    assert standing() == []
    assert aino.get(TYPING).context["cell"].row == 9


def test_two_reviewers_get_different_screens(opening, aino, eero):
    assert screen(aino)[1]["word"] != screen(eero)[1]["word"]


def test_a_stale_screen_overwrites_nothing_and_says_so(opening, aino, eero):
    _, form = screen(aino)
    eero.post(WORDS, form | {"word": "Nilsiään", "cell": form["cell"][:1]})
    answer = aino.post(WORDS, form, follow=True)
    assert "eero has meanwhile made this cell “Nilsiään”" in answer.text
    assert standing() == [(4, "Nilsiään", "eero"), (9, "Xqzw", "aino")]
    aino.post(STEP_BACK)
    assert standing() == [(4, "Nilsiään", "eero")]


def test_a_skipped_screen_waits_for_the_next_visit(opening, aino):
    aino.post(WORDS, screen(aino)[1] | {"skip": ""})
    assert screen(aino)[1]["word"] != "Xqzw"
    aino.get("/review/")
    assert screen(aino)[1]["word"] == "Xqzw"


def test_a_new_reading_replaces_the_queue_but_asks_nothing_twice(opening, aino):
    _, form = screen(aino)
    aino.post(WORDS, form | {"cell": form["cell"][:1], "word": "Nilsiään"})
    read_again(opening, ledger(["Kuopioon", "Kuopioon", "Iisalmeen", "Xqzv"])[1])
    assert set(QueuedCell.objects.filter(column=PLACE).values_list("row", flat=True)) == {1, 2, 3}
    assert "read again" in aino.post(WORDS, form, follow=True).text


def test_pages_are_listed_by_disagreement_until_somebody_has_checked_them(db, aino):
    slight, grave = publish_ledger(["Kuopioon"]), publish_ledger(["Iisalmeen"])
    PageCheck.objects.all().delete()
    PageCheck.objects.create(opening=slight, males_off=1, disagreement=1)
    PageCheck.objects.create(opening=grave, males_off=-7, disagreement=7)

    def listed():
        return [check.opening for check in aino.get("/review/").context["pages"]]

    assert listed() == [grave, slight]
    aino.post(f"/review/openings/{grave.pk}/checked/")
    assert listed() == [slight]
    aino.post(f"/review/openings/{grave.pk}/checked/", {"undo": ""})
    assert listed() == [grave, slight]


@pytest.mark.parametrize(
    "closed", [{"scans_public": False}, {"year": "1975", "first_year": 1970, "last_year": 1980}]
)
def test_a_volunteer_gets_nothing_that_the_public_may_not_see(db, aino, closed):
    opening = publish_ledger(["Xqzw"], **closed)
    cell = QueuedCell.objects.get(column=PLACE)
    crop = f"/review/crops/{cell.document_id}/0-1-{PLACE}.jpg"
    assert "Xqzw" not in aino.get("/review/").text + aino.get(WORDS).text
    assert "only on scans that are private or too recent" in aino.get(WORDS).text
    assert aino.get(crop).status_code == 404
    aino.post(WORDS, {"cell": cell.pk, "word": "Kuopioon"})
    assert not opening.corrections.exists()

    User.objects.update(is_staff=True)
    assert "Xqzw" in aino.get("/review/").text
    assert aino.get(crop)["Content-Type"] == "image/jpeg"


@pytest.mark.parametrize(
    "path",
    [
        "",
        "words/",
        "typing/",
        "step-back/",
        "suggestions/",
        "changes/",
        "changes/1/undo/",
        "training-set.zip",
    ],
)
def test_only_reviewers_get_in(db, client, path):
    assert client.post(f"/review/{path}").url.startswith("/accounts/login/")
    client.force_login(
        User.objects.create_user("staff", is_staff=True), "django.contrib.auth.backends.ModelBackend"
    )
    assert client.post(f"/review/{path}").status_code == 403


def test_nonsense_is_a_bad_request(db, aino):
    assert aino.get("/review/words/?word=%00").status_code == 400
    assert aino.post(WORDS, {"cell": ["x"], "word": "a"}).status_code == 400
    assert aino.post(WORDS, {"cell": list(range(13)), "word": "a"}).status_code == 400


def test_a_conflict_while_typing_keeps_the_text(opening, aino, eero):
    cell = QueuedCell.objects.get(row=4, kind="place")
    eero.post("/review/typing/", {"cell": cell.pk, "text": "Ouluun"})
    refused = aino.post("/review/typing/", {"cell": cell.pk, "text": "Nilsiään"})
    assert "eero has meanwhile" in refused.text and "Nilsiään</textarea>" in refused.text
    aino.post("/review/typing/", {"cell": cell.pk, "text": "Nilsiään", "version": refused.context["version"]})
    assert Correction.objects.get(state="standing").text == "Nilsiään"
