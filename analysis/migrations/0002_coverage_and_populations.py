import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("analysis", "0001_initial"),
        ("records", "0001_initial"),
    ]

    operations = [
        # Moves are now counted once by another rule. The summaries are made anew after migrating.
        migrations.RunSQL("TRUNCATE analysis_booksummary, analysis_tally", migrations.RunSQL.noop),
        migrations.CreateModel(
            name="ParishCoverage",
            fields=[
                (
                    "parish",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="records.parish",
                    ),
                ),
                ("first_year", models.SmallIntegerField()),
                ("years", models.BinaryField()),
            ],
        ),
        migrations.RemoveField(
            model_name="booksummary",
            name="moves",
        ),
        migrations.RemoveField(
            model_name="booksummary",
            name="years_read",
        ),
        migrations.CreateModel(
            name="BookMoves",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "book", "place", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("place", models.TextField(db_index=True)),
                ("first_year", models.SmallIntegerField()),
                ("last_year", models.SmallIntegerField()),
                ("moves", models.BinaryField()),
                (
                    "book",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="records.book",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Population",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("year", models.SmallIntegerField()),
                ("persons", models.PositiveIntegerField()),
                ("males", models.PositiveIntegerField(null=True)),
                ("females", models.PositiveIntegerField(null=True)),
                ("source", models.CharField(max_length=300)),
                (
                    "parish",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="records.parish",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("parish", "year"), name="population_once")],
            },
        ),
    ]
