import django.contrib.gis.db.models.fields
import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("records", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ParishArea",
            fields=[
                (
                    "parish",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="area",
                        serialize=False,
                        to="records.parish",
                    ),
                ),
                ("shape", django.contrib.gis.db.models.fields.MultiPolygonField(srid=4326)),
                ("source", models.CharField(blank=True, max_length=300)),
                ("outline", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="BookSummary",
            fields=[
                (
                    "book",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="summary",
                        serialize=False,
                        to="records.book",
                    ),
                ),
                ("counts", models.BinaryField()),
                ("moves", models.BinaryField()),
                ("coverage", models.JSONField(default=dict)),
                (
                    "years_read",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.SmallIntegerField(), default=list, size=None
                    ),
                ),
                (
                    "parish",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="records.parish",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "area",
                        "topic",
                        "series",
                        "year",
                        "key",
                        "latest_year",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("area", models.TextField()),
                ("topic", models.TextField()),
                ("series", models.TextField()),
                ("key", models.TextField()),
                ("year", models.SmallIntegerField()),
                ("latest_year", models.SmallIntegerField()),
                ("records", models.IntegerField()),
                ("persons", models.IntegerField()),
                ("males", models.IntegerField()),
                ("females", models.IntegerField()),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("topic", "corridor")), fields=["-persons"], name="tally_corridor"
                    ),
                    models.Index(
                        condition=models.Q(("topic", "route")), fields=["year"], name="tally_route_year"
                    ),
                ],
            },
        ),
    ]
