from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import migrations, models

BLOCK = models.Func(
    "id", output_field=ArrayField(models.BigIntegerField()), template="(ARRAY[%(expressions)s >> 18])"
)
# A book's words go into the index in half the time when they are sorted together first.
MERGING = """
    ALTER INDEX record_words SET (fastupdate = on, gin_pending_list_limit = 1024);
    CREATE OR REPLACE FUNCTION records_merge_words() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog AS $$
    BEGIN
        PERFORM gin_clean_pending_list(to_regclass(format('%I.record_words', TG_TABLE_SCHEMA)));
        RETURN NULL;
    END $$;
    CREATE TRIGGER merge_words AFTER INSERT OR UPDATE ON records_record EXECUTE FUNCTION records_merge_words()
"""
NOT_MERGING = """
    DROP FUNCTION records_merge_words CASCADE;
    ALTER INDEX record_words SET (fastupdate = off);
    ALTER INDEX record_words RESET (gin_pending_list_limit)
"""


class Migration(migrations.Migration):
    dependencies = [("records", "0017_probabilities")]

    operations = [
        migrations.RunSQL(
            MERGING,
            NOT_MERGING,
            state_operations=[
                migrations.RemoveIndex("record", "record_words"),
                migrations.AddIndex(
                    "record",
                    GinIndex(
                        BLOCK,
                        models.F("words"),
                        fastupdate=True,
                        gin_pending_list_limit=1024,
                        name="record_words",
                    ),
                ),
            ],
        ),
    ]
