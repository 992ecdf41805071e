from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("records", "0003_retired_record_name")]

    operations = [
        migrations.AddField("opening", "file_years", models.JSONField(default=list, editable=False)),
    ]
