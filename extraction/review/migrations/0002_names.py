from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("review", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="queuedcell",
            name="choices",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="queuedcell",
            name="pieces",
            field=models.JSONField(default=list),
        ),
        migrations.AlterField(
            model_name="queuedcell",
            name="kind",
            field=models.CharField(
                choices=[
                    ("place", "Place"),
                    ("year", "Year"),
                    ("birth_place", "Birthplace"),
                    ("name", "Name"),
                ],
                max_length=11,
            ),
        ),
    ]
