import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("records", "0008_orientation"),
    ]

    operations = [
        migrations.CreateModel(
            name="RetiredPerson",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("record_id", models.BigIntegerField()),
                ("household", models.BigIntegerField()),
                ("position", models.PositiveSmallIntegerField()),
                ("relation", models.TextField()),
                ("given_names", models.TextField(blank=True)),
                ("sex", models.TextField(blank=True)),
                ("birth_year", models.PositiveSmallIntegerField(null=True)),
                (
                    "book",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="records.book"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Person",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveSmallIntegerField()),
                ("household", models.BigIntegerField()),
                ("life_course", models.BigIntegerField(db_index=True)),
                ("age", models.PositiveSmallIntegerField(editable=False, null=True)),
                ("relation", models.TextField(blank=True)),
                ("title", models.TextField(blank=True)),
                ("given_names", models.TextField(blank=True)),
                ("patronymic", models.TextField(blank=True)),
                ("surname", models.TextField(blank=True)),
                ("sex", models.TextField(blank=True)),
                ("birth_year", models.PositiveSmallIntegerField(null=True)),
                ("birth_month", models.PositiveSmallIntegerField(null=True)),
                ("birth_day", models.PositiveSmallIntegerField(null=True)),
                ("inferred", models.JSONField(default=dict)),
                ("doubtful", models.JSONField(default=dict)),
                ("probabilities", models.JSONField(default=dict)),
                (
                    "book",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="people", to="records.book"
                    ),
                ),
                (
                    "record",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="people",
                        to="records.record",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["record", "position"], name="person_record"),
                    models.Index(
                        condition=models.Q(("birth_year__isnull", False)),
                        fields=["birth_year", "birth_month", "birth_day"],
                        name="person_birth",
                    ),
                ],
            },
            bases=(models.Model, object),
        ),
    ]
