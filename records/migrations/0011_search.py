import django.contrib.postgres.search
import django.db.models.functions.text
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("records", "0010_company"),
    ]

    operations = [
        migrations.AddField(
            model_name="person",
            name="name_order",
            field=models.TextField(db_collation="C", default="z", editable=False),
        ),
        migrations.AddField(
            model_name="person",
            name="words",
            field=django.contrib.postgres.search.SearchVectorField(default="", editable=False),
        ),
        migrations.AddField(
            model_name="record",
            name="name_order",
            field=models.TextField(db_collation="C", default="z", editable=False),
        ),
        migrations.AddField(
            model_name="word",
            name="latest_year",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddIndex(
            model_name="person",
            index=models.Index(fields=["name_order", "id"], name="person_name_order"),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(fields=["name_order", "id"], name="record_name_order"),
        ),
        migrations.AddIndex(
            model_name="word",
            index=models.Index(django.db.models.functions.text.Reverse("text"), name="word_backwards"),
        ),
    ]
