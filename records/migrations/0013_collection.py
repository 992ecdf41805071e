import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("records", "0012_repairs"),
    ]

    operations = [
        migrations.CreateModel(
            name="CataloguedBook",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                ("parish_slug", models.TextField()),
                ("years", models.TextField()),
                ("source", models.TextField()),
                ("image_count", models.PositiveIntegerField(null=True, verbose_name="images")),
                ("layouts", models.JSONField(default=list)),
                ("archive_reference", models.CharField(blank=True, max_length=100)),
                ("url", models.URLField(blank=True, max_length=300, verbose_name="page at SSHY")),
            ],
            options={
                "ordering": ["title", "id"],
            },
        ),
        migrations.CreateModel(
            name="Quality",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("since", models.PositiveSmallIntegerField()),
                ("until", models.PositiveSmallIntegerField(db_index=True)),
                ("copies", models.PositiveIntegerField()),
                ("records", models.PositiveIntegerField()),
                ("with_year", models.PositiveIntegerField()),
                ("with_direction", models.PositiveIntegerField()),
                ("with_place_text", models.PositiveIntegerField()),
                ("with_place", models.PositiveIntegerField()),
                ("usable", models.PositiveIntegerField()),
                ("names_in_doubt", models.PositiveIntegerField()),
                ("openings", models.PositiveIntegerField()),
                ("openings_with_records", models.PositiveIntegerField()),
                ("pages_checked", models.PositiveIntegerField()),
                ("pages_disagreeing", models.PositiveIntegerField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="book",
            name="archive_reference",
            field=models.CharField(
                blank=True, db_default="", help_text="Such as I Ba:1. Citations give it.", max_length=100
            ),
        ),
        migrations.AddField(
            model_name="opening",
            name="removed",
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
        migrations.AddField(
            model_name="opening",
            name="version_of",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="records.opening",
            ),
        ),
        migrations.AddIndex(
            model_name="opening",
            index=models.Index(
                condition=models.Q(("removed", False)), fields=["book"], name="opening_in_book"
            ),
        ),
        migrations.AddField(
            model_name="cataloguedbook",
            name="parish",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="records.parish"
            ),
        ),
        migrations.AddField(
            model_name="book",
            name="catalogued",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="books",
                to="records.cataloguedbook",
                verbose_name="in the catalogue as",
            ),
        ),
        migrations.AddField(
            model_name="quality",
            name="book",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="qualities",
                to="records.book",
            ),
        ),
        migrations.AddConstraint(
            model_name="cataloguedbook",
            constraint=models.UniqueConstraint(
                fields=("parish_slug", "years", "source", "url"), name="catalogued_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="quality",
            constraint=models.UniqueConstraint(fields=("book", "since"), name="quality_once"),
        ),
    ]
