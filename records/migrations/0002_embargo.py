from django.db import migrations, models

import records.models.books


class Migration(migrations.Migration):
    dependencies = [("records", "0001_initial")]

    operations = [
        # The books that are stored get 0, and so are interpreted again.
        migrations.AddField(
            model_name="book",
            name="interpreter_version",
            field=models.PositiveSmallIntegerField(db_index=True, default=0, editable=False),
        ),
        migrations.AlterField(
            model_name="book",
            name="interpreter_version",
            field=models.PositiveSmallIntegerField(
                db_index=True, default=records.models.books.current_interpreter, editable=False
            ),
        ),
        migrations.AddField(
            model_name="book", name="embargo", field=models.JSONField(default=dict, editable=False)
        ),
        migrations.AddField(
            model_name="opening",
            name="latest_year",
            field=models.PositiveSmallIntegerField(editable=False, null=True),
        ),
        migrations.AddField(model_name="release", name="withdrawn", field=models.TextField(blank=True)),
    ]
