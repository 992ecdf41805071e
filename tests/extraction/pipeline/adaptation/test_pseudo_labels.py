from dataclasses import replace

from extraction.pipeline.adaptation.lessons import lessons
from records.domain.cells import Line
from records.domain.gazetteer import load
from tests.support.misread_book import CLEAR, MISREAD, interpret, page


def taught(cells, **options):
    (labels,) = lessons([cells], [0], interpret, load(), **options).values()
    return {" ".join(label.words): label for label in labels}


def test_what_interpreting_settled_is_taught_and_an_unsure_word_is_not():
    labels = taught(page(MISREAD.replace("15 |", "75 |")))
    (name,) = (label for text, label in labels.items() if text.startswith("Piika Anna"))
    assert name.sure == (True, True, False) and name.mended
    assert labels["Kiuruvesi"].mended and labels["15"].mended and not labels["14/2"].mended
    assert not {"Kinruvesi", "75"} & labels.keys()


def test_a_typed_line_is_taught_as_typed():
    cells = page(CLEAR)
    grid = list(cells.tables[0].cells)
    grid[2] = replace(
        grid[2], corrected=True, lines=(Line("Püka Annu Öhq", outline=grid[2].outline, typed=True),)
    )
    label = taught(replace(cells, tables=(replace(cells.tables[0], cells=tuple(grid)),)))["Püka Annu Öhq"]
    assert all(label.sure) and label.mended


def test_a_teachers_reading_gives_the_labels():
    assert all(taught(page(MISREAD), teach=lambda position: page(CLEAR))["Piika Anna Laukkanen"].sure)


def test_a_few_lines_are_too_little_to_learn_from():
    assert not lessons([page("\n".join(CLEAR.splitlines()[:3]))], [0], interpret, load())
