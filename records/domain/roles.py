"""What a column of a migration book can hold."""

from enum import StrEnum

from records.domain.reasons import gettext_noop as _


class Role(StrEnum):
    NUMBER = "number"
    DATE = "date"
    YEAR = "year"
    MONTH = "month"
    DAY = "day"
    NAME = "name"
    TITLE = "title"
    MALES = "males"
    FEMALES = "females"
    PERSONS = "persons"
    PLACE = "place"
    BIRTH_DATE = "birth_date"
    BIRTH_PLACE = "birth_place"
    VILLAGE = "village"
    HOUSE_NUMBER = "house_number"
    MARITAL_STATUS = "marital_status"
    COMMUNION_PAGE = "communion_page"
    CERTIFICATE_DATE = "certificate_date"
    CERTIFICATE_NUMBER = "certificate_number"
    NOTES = "notes"
    # Forms that list arrivals and departures in one table.
    NUMBER_IN = "number_in"
    MALES_IN = "males_in"
    FEMALES_IN = "females_in"
    PLACE_IN = "place_in"
    NUMBER_OUT = "number_out"
    MALES_OUT = "males_out"
    FEMALES_OUT = "females_out"
    PLACE_OUT = "place_out"
    OTHER = "other"


LABELS = {
    Role.NUMBER: _("Running number"),
    Role.DATE: _("Date"),
    Role.YEAR: _("Year"),
    Role.MONTH: _("Month"),
    Role.DAY: _("Day"),
    Role.NAME: _("Name"),
    Role.TITLE: _("Title or occupation"),
    Role.MALES: _("Males"),
    Role.FEMALES: _("Females"),
    Role.PERSONS: _("Persons"),
    Role.PLACE: _("Other end of the move"),
    Role.BIRTH_DATE: _("Date of birth"),
    Role.BIRTH_PLACE: _("Birthplace"),
    Role.VILLAGE: _("Village or farm"),
    Role.HOUSE_NUMBER: _("House number"),
    Role.MARITAL_STATUS: _("Marital status"),
    Role.COMMUNION_PAGE: _("Communion-book page"),
    Role.CERTIFICATE_DATE: _("Date of the certificate"),
    Role.CERTIFICATE_NUMBER: _("Number of the certificate"),
    Role.NOTES: _("Notes"),
    Role.NUMBER_IN: _("Running number of arrivals"),
    Role.MALES_IN: _("Males who arrived"),
    Role.FEMALES_IN: _("Females who arrived"),
    Role.PLACE_IN: _("Arrived from"),
    Role.NUMBER_OUT: _("Running number of departures"),
    Role.MALES_OUT: _("Males who left"),
    Role.FEMALES_OUT: _("Females who left"),
    Role.PLACE_OUT: _("Left for"),
    Role.OTHER: _("Other"),
}
