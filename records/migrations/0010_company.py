from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("records", "0009_persons"),
    ]

    operations = [
        migrations.AddField(
            model_name="record",
            name="company",
            field=models.TextField(blank=True, editable=False),
        ),
    ]
