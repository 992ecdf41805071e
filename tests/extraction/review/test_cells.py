from extraction.jobs.waiting import work_here
from extraction.review.views import cells
from records.models import Correction
from tests.support.ledger import PLACE, publish_ledger

SUGGESTIONS = "/review/suggestions/"


def url(opening, row=4):
    return f"/review/openings/{opening.pk}/0-{row}-{PLACE}/"


def form(client, opening, text, row=4):
    context = client.get(url(opening, row)).context
    sent = {"document": context["document"].pk, "version": context["version"], "text": text}
    return sent if context["reviewing"] else sent | {"suggest": 1}


def place(opening):
    work_here()
    return opening.records.get(row=4).place_id


def verdict(client, button):
    context = client.get(SUGGESTIONS).context
    return {"suggestion": context["suggestion"].pk, "version": context["version"], button: ""}


def test_a_correction_has_an_author_and_any_reviewer_can_undo_it(opening, aino, eero):
    aino.post(url(opening), form(aino, opening, "Nilsiään"))
    assert place(opening) == "nilsia"
    change = eero.get("/review/changes/").context["page"][0]
    assert (change.author, change.read_text) == (aino.user, "Xqzw")
    eero.post(f"/review/changes/{change.pk}/undo/")
    assert place(opening) is None


def test_the_second_of_two_reviewers_is_told_and_keeps_what_they_typed(opening, aino, eero):
    late = form(eero, opening, "Karttulaan")
    aino.post(url(opening), form(aino, opening, "Nilsiään"))
    refused = eero.post(url(opening), late)
    assert refused.status_code == 409
    assert "aino has meanwhile" in refused.text
    assert refused.context["text"] == "Karttulaan"
    assert place(opening) == "nilsia"

    eero.post(url(opening), late | {"version": refused.context["version"]})
    assert place(opening) == "karttula"


def test_a_suggestion_changes_nothing_until_it_is_accepted(opening, client, aino):
    client.post(
        url(opening), form(client, opening, "Nilsiään") | {"visitor": "Liisa", "comment": "<b>mummo</b>"}
    )
    assert place(opening) is None
    assert "Liisa" not in client.get(url(opening)).text
    assert "&lt;b&gt;mummo" in aino.get(SUGGESTIONS).text

    aino.post(SUGGESTIONS, verdict(aino, "accept"))
    assert place(opening) == "nilsia"
    assert Correction.objects.values_list("author__username", "visitor").get() == ("aino", "Liisa")


def test_a_suggestion_is_judged_once(opening, client, aino, eero):
    client.post(url(opening), form(client, opening, "Nilsiään"))
    assert "Nothing was typed" in client.post(url(opening), form(client, opening, " ")).text
    late = verdict(eero, "accept")
    assert "was rejected" in aino.post(SUGGESTIONS, verdict(aino, "reject"), follow=True).text
    assert "it is rejected" in eero.post(SUGGESTIONS, late, follow=True).text
    assert place(opening) is None


def test_a_reviewer_whose_session_has_ended_is_told(opening, aino):
    sent = form(aino, opening, "Nilsiään")
    aino.logout()
    assert "no longer signed in" in aino.post(url(opening), sent).text
    assert not Correction.objects.exists()


def test_suggestions_are_limited(opening, client, monkeypatch):
    monkeypatch.setattr(cells.SuggestionThrottle, "rate", "2/hour")
    sent = form(client, opening, "Nilsiään")
    assert client.post(url(opening), sent | {"text": "a" * 501}).status_code == 400
    assert client.post(url(opening), sent | {"text": " "}).status_code == 400
    assert client.post(url(opening), sent | {"text": "Xqzw"}).status_code == 400
    assert [client.post(url(opening), sent).status_code for _ in range(3)] == [302, 302, 429]


def test_the_form_leads_back_only_to_this_site(opening, aino):
    for row, elsewhere in enumerate(
        ["https://example.org/", "//example.org/", "javascript:alert(1)"], start=1
    ):
        answer = aino.post(url(opening, row), form(aino, opening, "Nilsiään", row) | {"next": elsewhere})
        assert answer.url == f"/openings/{opening.pk}/"


def test_an_embargoed_cell_is_closed_to_visitors(db, client):
    opening = publish_ledger(["Kuopioon"] * 4, "1975", first_year=1970, last_year=1980)
    assert client.get(url(opening)).status_code == 404
    sent = {"document": opening.published_document().pk, "version": 0, "text": "Kuopioon", "suggest": 1}
    assert client.post(url(opening), sent).status_code == 404


def test_a_private_scan_can_be_corrected_from_but_not_seen(db, client):
    opening = publish_ledger(["Kuopioon"] * 4, scans_public=False)
    assert "/review/crops/" not in client.get(url(opening)).text
    assert client.get(f"/review/crops/{opening.published_document().pk}/0-4-{PLACE}.jpg").status_code == 404


def test_the_record_page_links_to_its_form(opening, client):
    pk = opening.records.get(row=4).pk
    assert f"/review/records/{pk}/" in client.get(f"/records/{pk}/").text
    assert "Xqzw</textarea>" in client.get(f"/review/records/{pk}/", follow=True).text
