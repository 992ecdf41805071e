from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("records", "0007_name_readings")]

    operations = [
        migrations.AddField(
            model_name=model,
            name="orientation",
            field=models.PositiveSmallIntegerField(db_default=0, default=0, editable=False),
        )
        for model in ("opening", "correction")
    ]
