"""The gazetteer, in PostGIS."""

from django.contrib.gis.db import models


class Parish(models.Model):
    """A parish, a town or a place abroad: whatever a move can start or end at."""

    id = models.SlugField(primary_key=True, max_length=60)
    name_fi = models.CharField(max_length=100)
    name_sv = models.CharField(max_length=100, blank=True)
    kind = models.CharField(max_length=20)
    region = models.CharField("province or country", max_length=100, blank=True)
    point = models.PointField(geography=True)
    symbolic = models.BooleanField(
        default=False, help_text="The point only marks a country, and gives no distances."
    )
    rural_parish_of = models.ForeignKey(
        "self", null=True, blank=True, on_delete=models.SET_NULL, related_name="rural_parishes"
    )

    class Meta:
        ordering = ["name_fi"]
        verbose_name_plural = "parishes"

    def __str__(self) -> str:
        return self.name_fi


class PlaceName(models.Model):
    """A name that a place goes by, from the gazetteer or added by an operator."""

    parish = models.ForeignKey(Parish, on_delete=models.CASCADE, related_name="names")
    name = models.CharField(max_length=100)
    source = models.CharField(max_length=40, default="operator")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["parish", "name"], name="place_name_once")]

    def __str__(self) -> str:
        return self.name
