from extraction.pipeline.adaptation.comparison import better_reading
from tests.support.misread_book import CLEAR, MISREAD, interpret, page


def compared(first, second):
    comparison = better_reading([page(first)], [page(second)], interpret)
    return comparison.kept, interpret(comparison.cells).interpretation.entries


def test_better_names_are_kept_and_worse_figures_are_not():
    kept, entries = compared(MISREAD, CLEAR.replace("14/2", "x").replace("| 1 |", "| 7 |"))
    assert kept == ("names",)
    assert (entries[0].surname, entries[3].day, entries[1].males) == ("Laukkanen", 14, 1)


def test_a_worse_reading_is_dropped_whole():
    comparison = better_reading([page(CLEAR)], [page(MISREAD)], interpret)
    assert comparison.cells == [page(CLEAR)] and "first reading was kept" in str(comparison)


def test_one_more_place_does_not_pay_for_changing_a_settled_one():
    first = CLEAR.replace("Kiuruvesi", "Xqzv")
    assert compared(first, CLEAR)[0] == ("places",)
    assert compared(first, CLEAR.replace("Kuopio", "Nilsiä", 1))[0] == ()
