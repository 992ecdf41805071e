"""What a portal's PAGE file says of its book, so that it gives the same records under any name."""

import base64
from typing import Annotated

import msgspec

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.options import EARLIEST_YEAR, LATEST_YEAR
from records.domain.roles import Role

Name = Annotated[str, msgspec.Meta(min_length=1, max_length=200)]


class Origin(msgspec.Struct, frozen=True):
    slug: Name
    title: Name
    facts: BookFacts
    number: Annotated[int, msgspec.Meta(ge=0, lt=10**9)]
    stem: Name  # of the opening's file

    def pack(self) -> str:
        return base64.b64encode(msgspec.json.encode(self)).decode()


def unpack_origin(packed: str) -> Origin:
    try:
        content = base64.b64decode(packed)
        origin = msgspec.json.decode(content, type=Origin)
        years = [year for year in (origin.facts.first_year, origin.facts.last_year) if year is not None]
        roles = {role for own in origin.facts.column_roles.values() for role in own}
        if rb"\u0000" in content or "/" in origin.stem or not roles <= {"", *Role}:
            raise ValueError("it has a name that cannot be")
        if not all(EARLIEST_YEAR <= year <= LATEST_YEAR for year in years):
            raise ValueError("it has a year that cannot be")
    except (ValueError, msgspec.DecodeError) as error:
        raise InputError(f"what it says of its book is damaged ({error})") from error
    return origin
