import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("records", "0005_particulars"),
    ]

    operations = [
        migrations.AddField(
            model_name="record",
            name="hisclass",
            field=models.PositiveSmallIntegerField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="record",
            name="hisco",
            field=models.TextField(blank=True, editable=False),
        ),
        migrations.AddField(
            model_name="record",
            name="hisco_relation",
            field=models.TextField(blank=True, editable=False),
        ),
        migrations.AddField(
            model_name="record",
            name="occupation_status",
            field=models.TextField(blank=True, editable=False),
        ),
        migrations.AddField(
            model_name="record",
            name="standing",
            field=models.TextField(blank=True, editable=False),
        ),
        migrations.CreateModel(
            name="Precedence",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "parish",
                        "year",
                        "direction",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("year", models.SmallIntegerField()),
                ("direction", models.CharField(choices=[("in", "in"), ("out", "out")], max_length=3)),
                ("rank", models.SmallIntegerField()),
                ("rank_within", models.IntegerField()),
                ("whole", models.BooleanField()),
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
        ),
    ]
