from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("records", "0018_pending_words"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="record",
            name="record_parish",
        ),
        migrations.RemoveIndex(
            model_name="record",
            name="record_place",
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(fields=["parish", "id", "year"], name="record_parish"),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(fields=["place", "id", "year"], name="record_place"),
        ),
    ]
