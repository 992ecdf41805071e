from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("records", "0006_counting_and_occupations")]

    operations = [
        migrations.AddField(
            model_name="record",
            name="name_readings",
            field=models.JSONField(db_default=[], default=list),
        ),
    ]
