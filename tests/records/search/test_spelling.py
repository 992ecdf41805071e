from hypothesis import given, settings
from hypothesis import strategies as st

from records.domain.folding import fold_spelling
from records.search.paging import Cursor, Position
from records.search.spelling import name_order, query_words, shape, shapes_near, written_words

quick = settings(max_examples=100, derandomize=True, deadline=None)


@quick
@given(st.text())
def test_words_hold_nothing_that_a_query_language_reads(text):
    for word in [*written_words(text), *(word.replace("*", "x") for word in query_words(text))]:
        assert word
        assert not set(word + fold_spelling(word)) & set("'\\\"&|!():* \0")


@quick
@given(
    st.text("adehiklmnoprstuv", min_size=3, max_size=12),
    st.integers(0, 12),
    st.sampled_from(["", *"akry"]),
    st.booleans(),
)
def test_any_one_slip_is_among_the_near_shapes(word, at, letter, replace):
    assert shape(word[:at] + letter + word[at + replace :]) in shapes_near(word)


@quick
@given(
    st.integers(0, 5),
    st.integers(0, 9999) | st.builds(name_order, st.text(), st.text()),
    st.integers(0, 10**17),
    st.booleans(),
)
def test_a_cursor_survives_the_address(match, key, pk, back):
    cursor = Cursor(Position(match, key, pk), back)
    assert Cursor.parse(str(cursor)) == cursor
