"""What a person has said of a row, beyond its text: that it is an entry or is not, and what it means."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

# Marks also come in PAGE XML, so decoding checks them.
Text = Annotated[str, Meta(max_length=300, pattern=r"^[^\x00]*$")]
Year = Annotated[int, Meta(ge=1, le=9999)]
Month = Annotated[int, Meta(ge=1, le=12)]
Day = Annotated[int, Meta(ge=1, le=31)]
Count = Annotated[int, Meta(ge=0, le=999)]
Sex = Literal["", "male", "female"]
Way = Literal["", "in", "out"]
Kinship = Literal["head", "wife", "child", "other"]


class Named(Struct, frozen=True, omit_defaults=True):
    """Somebody who is named in an entry after its own person."""

    given_names: Text = ""
    patronymic: Text = ""
    surname: Text = ""
    sex: Sex = ""
    birth_year: Year | None = None
    relation: Kinship = "other"


class Understood(Struct, frozen=True):
    """The values that a person gave an entry. The interpreter's own stand wherever one is unset."""

    title: Text | UnsetType = UNSET
    given_names: Text | UnsetType = UNSET
    patronymic: Text | UnsetType = UNSET
    surname: Text | UnsetType = UNSET
    sex: Sex | UnsetType = UNSET
    birth_year: Year | UnsetType | None = UNSET
    relation: Kinship | UnsetType = UNSET
    others: tuple[Named, ...] | UnsetType = UNSET
    with_above: bool | UnsetType = UNSET  # of one household with the entry above
    year: Year | UnsetType | None = UNSET
    month: Month | UnsetType | None = UNSET
    day: Day | UnsetType | None = UNSET
    direction: Way | UnsetType = UNSET
    place_id: Text | UnsetType | None = UNSET
    males: Count | UnsetType | None = UNSET
    females: Count | UnsetType | None = UNSET

    def given(self) -> dict[str, object]:
        return {name: value for name in self.__struct_fields__ if (value := getattr(self, name)) is not UNSET}


class Mark(Struct, frozen=True):
    entry: bool  # the row is one whole entry; or else it is no entry, nor part of one
    understood: Understood = Understood()
