"""The gazetteer, in PostGIS."""

from django.contrib.gis.db import models

from records.domain.gazetteer import OPERATOR as OPERATOR

LONGITUDE = models.Func("point", template="ST_X(%(expressions)s::geometry)", output_field=models.FloatField())
LATITUDE = models.Func("point", template="ST_Y(%(expressions)s::geometry)", output_field=models.FloatField())


class Parish(models.Model):
    """A parish, a town or a place abroad: whatever a move can start or end at."""

    id = models.SlugField(primary_key=True, max_length=60)
    name_fi = models.CharField("Finnish name", max_length=100)
    name_sv = models.CharField("Swedish name", max_length=100, blank=True)
    kind = models.CharField(
        max_length=20, default="parish", choices=[(kind, kind) for kind in ("parish", "town", "abroad")]
    )
    region = models.CharField("province or country", max_length=100, blank=True)
    point = models.PointField(geography=True)
    symbolic = models.BooleanField(
        default=False, help_text="The point only marks a country, and gives no distances."
    )
    rural_parish_of = models.ForeignKey(
        "self", null=True, blank=True, on_delete=models.SET_NULL, related_name="rural_parishes"
    )
    edited = models.BooleanField(
        default=False, help_text="Added or changed by an operator, so an upgrade leaves it alone."
    )

    class Meta:
        ordering = ["name_fi"]
        verbose_name = "place"

    def __str__(self) -> str:
        return self.name_fi


class PlaceName(models.Model):
    """A name that a place goes by, from the gazetteer or added by an operator."""

    parish = models.ForeignKey(Parish, on_delete=models.CASCADE, related_name="names", verbose_name="place")
    name = models.CharField(max_length=100)
    source = models.CharField(max_length=40, default=OPERATOR)
    # A shipped name is turned off rather than deleted, or the next upgrade would bring it back.
    in_use = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["parish", "name"], name="place_name_once")]

    def __str__(self) -> str:
        return self.name
