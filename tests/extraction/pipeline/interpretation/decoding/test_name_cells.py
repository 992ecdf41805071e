from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.pipeline.interpretation.decoding.confusion_network import confusion_network, cut_line, values
from extraction.pipeline.interpretation.decoding.digits import digit_confusions, with_confusions
from extraction.pipeline.interpretation.decoding.name_cells import decode_names
from extraction.pipeline.interpretation.words.dittos_and_numbers import integer
from records.domain.cells import Line
from tests.support.tables import PLAIN, entries, framed, table


def texts(cells):
    return [name.text for name in decode_names(cells)[0]]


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
    assert texts([[framed(name)] for name in names]) == names


def test_a_word_cut_between_lines_is_one_word():
    assert texts([[framed("Piika Wilhel-"), framed("mina Aho")]]) == ["Piika Wilhelmina Aho"]
    assert texts([[framed("Renki Juho Törmis"), framed("käinen")]]) == ["Renki Juho Törmiskäinen"]
    assert texts([[framed("Juho Aho"), framed("vaimoineen")]]) == ["Juho Aho vaimoineen"]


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
    assert texts([[line] for line in page + doubtful])[-2:] == ["Holma, Juho", "Niemi, Hilma Sofia"]


def test_the_rest_of_the_cell_says_which_sex():
    cells = [[framed(f"{title} Erika Aho", {10: ("", 0.3)})] for title in ("Piika", "Renki")]
    assert [texts([cell]) for cell in cells] == [["Piika Erika Aho"], ["Renki Erik Aho"]]


def test_a_patronymic_that_no_list_holds_is_made_from_its_fathers_name():
    assert texts([[framed("Piika Anna Verncrintylär Aho")]]) == ["Piika Anna Vernerintytär Aho"]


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


def test_a_rare_given_name_is_not_turned_into_a_common_one():
    assert texts([[framed("Loinen Hosea Kuivalainen")], [framed("Renki Karmel Aho")]]) == [
        "Loinen Hosea Kuivalainen",
        "Renki Karmel Aho",
    ]


def test_a_word_whose_stop_was_a_hyphen_is_joined():
    assert texts([[framed("Loinen Juho Tuovi."), framed("nen")]]) == ["Loinen Juho Tuovinen"]


def test_a_word_that_could_be_two_surnames_is_unsure_and_names_the_other():
    (name,), _ = decode_names([[framed('" Anna Salonen,', {7: ("P", 0.5)})]])
    ditto, given, surname = name.words
    assert (ditto.text, ditto.probability) == ('"', 1) and given.probability > 0.9 > surname.probability
    assert {surname.text.rstrip(","), surname.runners_up[0][0]} == {"Salonen", "Palonen"}


def test_the_household_settles_a_doubtful_surname():
    wife = framed("vaimo Anna Salonen", {11: ("P", 0.5)})
    for surname in ("Palonen", "Salonen"):
        assert texts([[framed(f"Torppari Juho {surname}")], [wife]])[1] == f"vaimo Anna {surname}"


def test_a_word_that_no_list_holds_is_learned_from_the_book():
    doubtful = [framed("Piika Anna Tsupakko", {13: ("n", 0.55)})]
    page = [[framed(f"Renki {name} Tsupakko")] for name in ("Juho", "Matti", "Antti")]
    between = [[framed("Renki Juho Aho")]] * 3
    alone, in_book = (decode_names([*others, *between, doubtful])[0][-1].words[-1] for others in ([], page))
    assert in_book.text == "Tsupakko" and in_book.probability > alone.probability


def test_typed_letters_stay_and_are_sure():
    (name,), _ = decode_names([[Line("Piika Annu Korhonon", typed=True), framed("Püka")]])
    assert name.text == "Piika Annu Korhonon Piika"
    assert [word.probability for word in name.words[:3]] == [1, 1, 1]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.text('AKahkonäüß1 .,-"²Ж中İ', max_size=40), st.booleans()), max_size=3))
def test_any_cell_gives_words_with_probabilities(lines):
    (name,), _ = decode_names([[replace(framed(text), typed=typed) for text, typed in lines]])
    assert [word.text for word in name.words] == name.text.split()
    for word in name.words:
        assert 0 <= word.probability <= 1 and all(0 < chance <= 1 for _, chance in word.runners_up)


def test_only_the_part_that_is_unsure_is_doubtful():
    text = PLAIN.replace("Laukkanen", "Salonen")
    unsure, sure, *_ = entries(table(text, scanned=True, doubts={"Piika Anna Salonen": {11: ("P", 0.5)}}))
    assert unsure.doubtful.keys() & {"name_text", "given_names", "surname"} == {"surname"}
    assert [word.text for word in unsure.name_readings] == unsure.name_text.split()
    assert "surname" not in sure.doubtful
    assert entries(PLAIN)[0].name_readings == ()
