import django.contrib.postgres.fields
from django.db import migrations, models

NAME_FUNCTIONS = """UPDATE extraction_job SET function = CASE WHEN opening_id IS NULL
    THEN 'extraction.tasks.publish_book' ELSE 'extraction.tasks.read_scan' END WHERE function = ''"""


class Migration(migrations.Migration):
    dependencies = [("extraction", "0001_initial")]

    operations = [
        migrations.AddField("job", "args", models.JSONField(db_default=[])),
        migrations.AddField("job", "kwargs", models.JSONField(db_default={})),
        migrations.AddField("job", "timeout", models.PositiveIntegerField(null=True)),
        migrations.AlterField("job", "function", models.CharField(max_length=200)),
        migrations.AddField("worker", "declined", models.DateTimeField(null=True)),
        migrations.AddField(
            "worker",
            "unusable",
            django.contrib.postgres.fields.ArrayField(
                models.TextField(), default=list, verbose_name="cannot read with"
            ),
        ),
        migrations.RunSQL(NAME_FUNCTIONS, migrations.RunSQL.noop),
    ]
