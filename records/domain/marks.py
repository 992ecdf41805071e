"""What a person has said of a row, beyond its text: that it is an entry or is not, and what it means."""

from msgspec import UNSET, Struct, UnsetType


class Named(Struct, frozen=True, omit_defaults=True):
    """Somebody who is named in an entry after its own person."""

    given_names: str = ""
    patronymic: str = ""
    surname: str = ""
    sex: str = ""
    birth_year: int | None = None
    relation: str = "other"


class Understood(Struct, frozen=True):
    """The values that a person gave an entry. The interpreter's own stand wherever one is unset."""

    title: str | UnsetType = UNSET
    given_names: str | UnsetType = UNSET
    patronymic: str | UnsetType = UNSET
    surname: str | UnsetType = UNSET
    sex: str | UnsetType = UNSET
    birth_year: int | UnsetType | None = UNSET
    relation: str | UnsetType = UNSET
    others: tuple[Named, ...] | UnsetType = UNSET
    with_above: bool | UnsetType = UNSET  # of one household with the entry above
    year: int | UnsetType | None = UNSET
    month: int | UnsetType | None = UNSET
    day: int | UnsetType | None = UNSET
    direction: str | UnsetType = UNSET
    place_id: str | UnsetType | None = UNSET
    males: int | UnsetType | None = UNSET
    females: int | UnsetType | None = UNSET

    def given(self) -> dict[str, object]:
        return {name: value for name in self.__struct_fields__ if (value := getattr(self, name)) is not UNSET}


class Mark(Struct, frozen=True):
    entry: bool  # the row is one whole entry; or else it is no entry, nor part of one
    understood: Understood = Understood()
