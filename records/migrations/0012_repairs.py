from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("records", "0011_search"),
    ]

    operations = [
        migrations.AddField(
            model_name="correction",
            name="detail",
            field=models.JSONField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="correction",
            name="kind",
            field=models.CharField(
                choices=[
                    ("text", "text"),
                    ("add", "add"),
                    ("split", "split"),
                    ("join", "join"),
                    ("strike", "strike"),
                    ("edit", "edit"),
                    ("columns", "columns"),
                ],
                db_default="text",
                default="text",
                max_length=7,
            ),
        ),
        migrations.AddField(
            model_name="correction",
            name="scan",
            field=models.CharField(blank=True, db_default="", editable=False, max_length=64),
        ),
        migrations.AddField(
            model_name="correction",
            name="since",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="correction",
            name="step",
            field=models.UUIDField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="correction",
            name="witnesses",
            field=models.JSONField(editable=False, null=True),
        ),
    ]
