from extraction.pipeline.interpretation.decoding.confusion_network import confusion_network, cut_line, values
from extraction.pipeline.interpretation.decoding.digits import digit_confusions, with_confusions
from extraction.pipeline.interpretation.decoding.name_cells import decode_names
from extraction.pipeline.interpretation.words.dittos_and_numbers import integer
from records.domain.cells import Line
from tests.support.tables import PLAIN, entries, framed, table


def test_known_words_are_mended_and_the_plain_reading_kept():
    entry = entries(
        table(
            PLAIN.replace("Piika Anna", "Püka Annu"),
            scanned=True,
            doubts={"Püka Annu Laukkanen": {8: ("a", 0.2)}},
        )
    )[0]
    assert (entry.name_text, entry.name_plain) == ("Piika Anna Laukkanen", "Püka Annu Laukkanen")
    assert entry.inferred["name_text"] == "decoded"


def test_a_rare_surname_that_was_read_clearly_is_left_alone():
    names = ["Renki Juho Tikkonen", "Renki Juho Korhanen", "Piika Wilhelmina Qvickberg", "Ryhänen, Arviida"]
    assert decode_names([[framed(name)] for name in names])[0] == names


def test_a_word_cut_between_lines_is_one_word():
    assert decode_names([[framed("Piika Wilhel-"), framed("mina Aho")]])[0] == ["Piika Wilhelmina Aho"]


def test_a_character_over_several_frames_is_one_slot_and_a_faint_one_is_optional():
    frames = ((("1", 0.6), ("", 0.4)), (("1", 0.9), ("7", 0.1)), (("", 0.7), ("2", 0.3)))
    line = Line("1", frames=frames)
    assert [slot[0][0] for slot in confusion_network([line])] == ["1", ""]
    read = values([line], integer)
    assert sorted(read, key=read.get, reverse=True) == [1, 12, 7, 72]


def test_a_cut_line_keeps_each_parts_frames():
    parts = cut_line(framed("11 Anna"), 3)
    assert ["".join(slot[0][0] for slot in confusion_network([part])).strip() for part in parts] == [
        "11",
        "Anna",
    ]


def test_its_place_in_the_cell_says_whether_a_word_is_a_given_name():
    page = [
        framed(f"{surname}, Anna Maria") for surname in ("Korhonen", "Lindberg", "Virtanen", "Berg", "Aho")
    ]
    doubtful = [framed("Holma, Juho", {1: ("i", 0.05)}), framed("Niemi, Holma Sofia", {8: ("i", 0.05)})]
    decoded, _ = decode_names([[line] for line in page + doubtful])
    assert decoded[-2:] == ["Holma, Juho", "Niemi, Hilma Sofia"]


def test_the_rest_of_the_cell_says_which_sex():
    cells = [[framed(f"{title} Erika Aho", {10: ("", 0.3)})] for title in ("Piika", "Renki")]
    assert [decode_names([cell])[0] for cell in cells] == [["Piika Erika Aho"], ["Renki Erik Aho"]]


def test_a_patronymic_that_no_list_holds_is_made_from_its_fathers_name():
    assert decode_names([[framed("Piika Anna Verncrintylär Aho")]])[0] == ["Piika Anna Vernerintytär Aho"]


def test_the_names_show_how_a_hand_is_misread():
    _, slips = decode_names(
        [[framed(name)] for name in ["Renzi Heizzi Aho", "Piiza Eriza Aho", "Renzi Mizzo Aho"] * 3]
    )
    k, z = (ord(letter) - ord("a") for letter in "ks")  # Z is folded to S
    assert slips.taken_for[k].argmax() == z
    assert slips.often[k] > 1.5 * slips.often[0]


def test_running_numbers_show_how_a_hand_writes_its_digits():
    slips = digit_confusions([(12, "17"), (20, "70."), (21, "21"), (22, "77"), (23, "x")])
    read = values([with_confusions(framed("7"), slips)], integer)
    assert max(read, key=read.get) == 7 and read[2] > 0.15
