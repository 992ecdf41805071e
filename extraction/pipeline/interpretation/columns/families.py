"""Column roles that hold the same kind of thing."""

from records.domain.roles import Role

NUMBERS = (Role.NUMBER, Role.NUMBER_IN, Role.NUMBER_OUT)  # each of these four: either way, in, out
MALES = (Role.MALES, Role.MALES_IN, Role.MALES_OUT)
FEMALES = (Role.FEMALES, Role.FEMALES_IN, Role.FEMALES_OUT)
PLACES = (Role.PLACE, Role.PLACE_IN, Role.PLACE_OUT)
DIRECTED = (NUMBERS, MALES, FEMALES, PLACES)
COUNTS = (*MALES, *FEMALES, Role.PERSONS)
DATES = (Role.DATE, Role.DAY, Role.MONTH)
