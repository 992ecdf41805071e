from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("records", "0002_embargo")]

    operations = [migrations.AddField("retiredrecord", "name_text", models.TextField(blank=True))]
