from extraction.interpreting.decoding.name_cells import decode_names
from extraction.interpreting.decoding.slots import cut_line, slots_of, values
from extraction.interpreting.marks import integer
from records.cells import Line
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
    assert decode_names([[framed(name)] for name in names]) == names


def test_a_word_cut_between_lines_is_one_word():
    assert decode_names([[framed("Piika Wilhel-"), framed("mina Aho")]]) == ["Piika Wilhelmina Aho"]


def test_a_character_over_several_frames_is_one_slot_and_a_faint_one_is_optional():
    frames = ((("1", 0.6), ("", 0.4)), (("1", 0.9), ("7", 0.1)), (("", 0.7), ("2", 0.3)))
    line = Line("1", frames=frames)
    assert [slot[0][0] for slot in slots_of([line])] == ["1", ""]
    read = values([line], integer)
    assert sorted(read, key=read.get, reverse=True) == [1, 12, 7, 72]


def test_a_cut_line_keeps_each_parts_frames():
    parts = cut_line(framed("11 Anna"), 3)
    assert ["".join(slot[0][0] for slot in slots_of([part])).strip() for part in parts] == ["11", "Anna"]
