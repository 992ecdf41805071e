import pytest

from extraction.publishing.removing import remove_book
from records.models import Book, Person, RetiredPerson
from tests.support.operating import NAME_COLUMN, add, rows, write_opening

pytestmark = pytest.mark.django_db

HEAD = "Torppari Juho Antinpoika Tikkanen"


def publish(folder, name):
    """Gives the ids of the people of the third entry, by their given names."""
    table = rows()
    table[2][NAME_COLUMN] = name
    add(write_opening(folder, table=table))
    return dict(Person.objects.filter(record__position=2).values_list("given_names", "pk"))


def test_an_id_stays_with_its_person_and_passes_to_no_other(tmp_path):
    first = publish(tmp_path, f"{HEAD}, vaimo Anna, tytär Liisa, poika Matti")
    assert list(Person.objects.filter(pk=first["Liisa"]).values_list("relation", "surname")) == [
        ("child", "Tikkanen")
    ]

    second = publish(tmp_path, f"{HEAD}, vaimo Anna, tytär Eeva, tytär Maria, poika Mattis")
    assert (second["Juho"], second["Anna"], second["Mattis"]) == (
        first["Juho"],
        first["Anna"],
        first["Matti"],
    )
    assert min(second["Eeva"], second["Maria"]) > max(first.values())

    assert publish(tmp_path, f"{HEAD}, vaimo Anna, tytär Liisa, poika Matti") == first
    assert RetiredPerson.objects.count() == 2
    remove_book(Book.objects.get())
    assert not Person.objects.exists()
    assert not RetiredPerson.objects.exists()


def test_a_daughter_does_not_get_the_id_of_her_mother_and_namesake(tmp_path):
    first = publish(tmp_path, f"{HEAD}, vaimo Anna")
    assert publish(tmp_path, f"{HEAD}, tytär Anna")["Anna"] != first["Anna"]
