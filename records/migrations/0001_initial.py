import django.contrib.gis.db.models.fields
import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.contrib.postgres.search
import django.db.models.deletion
import django.db.models.functions.comparison
from django.conf import settings
from django.contrib.postgres.operations import CreateExtension
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        CreateExtension("postgis"),
        migrations.CreateModel(
            name="Allowance",
            fields=[
                ("visitor", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("minute", models.BigIntegerField()),
                ("used", models.IntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Book",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(max_length=200, unique=True)),
                ("title", models.CharField(max_length=200)),
                ("first_year", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("last_year", models.PositiveSmallIntegerField(blank=True, null=True)),
                (
                    "direction",
                    models.CharField(
                        blank=True,
                        choices=[("in", "in"), ("out", "out")],
                        help_text="Only if every entry goes the same way.",
                        max_length=3,
                    ),
                ),
                ("layouts", models.JSONField(blank=True, default=list)),
                ("column_roles", models.JSONField(blank=True, default=dict)),
                (
                    "image_count",
                    models.PositiveIntegerField(
                        blank=True, help_text="Images in the whole book, where the catalogue says.", null=True
                    ),
                ),
                (
                    "scans_public",
                    models.BooleanField(
                        default=False, help_text="Tick only if you have the right to show them."
                    ),
                ),
                (
                    "made_up",
                    models.BooleanField(default=False, help_text="Synthetic: drawn by the page generator."),
                ),
                ("added", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ["title"],
            },
        ),
        migrations.CreateModel(
            name="Opening",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("image", models.CharField(max_length=255, verbose_name="file name")),
                ("scan", models.FileField(blank=True, max_length=300, upload_to="")),
                ("frame", models.PositiveIntegerField(default=0)),
                ("sha256", models.CharField(blank=True, db_index=True, max_length=64)),
                ("width", models.PositiveIntegerField(default=0)),
                ("height", models.PositiveIntegerField(default=0)),
                ("sshy_url", models.URLField(blank=True, max_length=300, verbose_name="page at SSHY")),
                ("remark", models.TextField(blank=True)),
                (
                    "book",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="openings",
                        to="records.book",
                    ),
                ),
            ],
            options={
                "ordering": ["book", "number", "id"],
            },
        ),
        migrations.CreateModel(
            name="Parish",
            fields=[
                ("id", models.SlugField(max_length=60, primary_key=True, serialize=False)),
                ("name_fi", models.CharField(max_length=100, verbose_name="Finnish name")),
                ("name_sv", models.CharField(blank=True, max_length=100, verbose_name="Swedish name")),
                (
                    "kind",
                    models.CharField(
                        choices=[("parish", "parish"), ("town", "town"), ("abroad", "abroad")],
                        default="parish",
                        max_length=20,
                    ),
                ),
                ("region", models.CharField(blank=True, max_length=100, verbose_name="province or country")),
                ("point", django.contrib.gis.db.models.fields.PointField(geography=True, srid=4326)),
                (
                    "symbolic",
                    models.BooleanField(
                        default=False, help_text="The point only marks a country, and gives no distances."
                    ),
                ),
                (
                    "edited",
                    models.BooleanField(
                        default=False,
                        help_text="Added or changed by an operator, so an upgrade leaves it alone.",
                    ),
                ),
                (
                    "rural_parish_of",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="rural_parishes",
                        to="records.parish",
                    ),
                ),
            ],
            options={
                "verbose_name": "place",
                "ordering": ["name_fi"],
            },
        ),
        migrations.CreateModel(
            name="Release",
            fields=[
                ("version", models.SlugField(primary_key=True, serialize=False)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("record_count", models.PositiveIntegerField(verbose_name="records")),
                ("last_public_year", models.PositiveSmallIntegerField()),
                ("citation", models.TextField()),
                ("files", models.JSONField()),
            ],
            options={
                "ordering": ["-created"],
            },
        ),
        migrations.CreateModel(
            name="Word",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "shape", "text", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("shape", models.TextField(db_collation="C")),
                ("text", models.TextField(db_collation="C")),
            ],
        ),
        migrations.CreateModel(
            name="Document",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reader", models.CharField(max_length=300)),
                ("reader_version", models.CharField(blank=True, max_length=64)),
                ("geometry", models.CharField(blank=True, max_length=300)),
                ("imported", models.BooleanField(default=False)),
                ("source_digest", models.CharField(blank=True, db_index=True, max_length=64)),
                ("content", models.BinaryField()),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "opening",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="documents",
                        to="records.opening",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Correction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("box", models.JSONField(null=True)),
                ("table", models.PositiveSmallIntegerField()),
                ("row", models.PositiveSmallIntegerField()),
                ("column", models.PositiveSmallIntegerField()),
                ("read_text", models.TextField(blank=True)),
                ("text", models.TextField(blank=True, max_length=500)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("suggested", "Suggested"),
                            ("rejected", "Rejected"),
                            ("standing", "Standing"),
                            ("replaced", "Replaced"),
                            ("undone", "Undone"),
                        ],
                        db_index=True,
                        default="standing",
                        max_length=10,
                    ),
                ),
                (
                    "fits",
                    models.BooleanField(default=True, help_text="The published run still has its cell."),
                ),
                ("visitor", models.CharField(blank=True, max_length=100)),
                ("comment", models.TextField(blank=True, max_length=500)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("closed", models.DateTimeField(blank=True, null=True, verbose_name="undone or rejected")),
                (
                    "author",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="corrections",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "closed_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="undone or rejected by",
                    ),
                ),
                (
                    "replaces",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="records.correction",
                    ),
                ),
                (
                    "opening",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="corrections",
                        to="records.opening",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="PageCheck",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("side", models.CharField(blank=True, max_length=5)),
                ("males_off", models.IntegerField(null=True)),
                ("females_off", models.IntegerField(null=True)),
                ("rows_off", models.IntegerField(null=True)),
                ("disagreement", models.PositiveIntegerField(db_index=True, default=0)),
                (
                    "opening",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="checks",
                        to="records.opening",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Record",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("side", models.CharField(blank=True, max_length=5)),
                ("table", models.PositiveSmallIntegerField()),
                ("row", models.PositiveSmallIntegerField()),
                ("boxes", models.JSONField(default=list)),
                ("number", models.PositiveIntegerField(null=True)),
                ("year", models.PositiveSmallIntegerField(null=True)),
                ("month", models.PositiveSmallIntegerField(null=True)),
                ("day", models.PositiveSmallIntegerField(null=True)),
                ("latest_year", models.PositiveSmallIntegerField(null=True)),
                (
                    "direction",
                    models.CharField(blank=True, choices=[("in", "in"), ("out", "out")], max_length=3),
                ),
                ("name_text", models.TextField(blank=True)),
                ("name_plain", models.TextField(blank=True)),
                ("title", models.TextField(blank=True)),
                ("given_names", models.TextField(blank=True)),
                ("patronymic", models.TextField(blank=True)),
                ("surname", models.TextField(blank=True)),
                ("sex", models.CharField(blank=True, max_length=6)),
                ("males", models.PositiveSmallIntegerField(null=True)),
                ("females", models.PositiveSmallIntegerField(null=True)),
                ("persons", models.PositiveSmallIntegerField(default=1)),
                ("place_text", models.TextField(blank=True)),
                ("place_confidence", models.FloatField(null=True)),
                ("place_undecided", models.BooleanField(default=False)),
                ("place_candidates", models.JSONField(default=list)),
                ("birth_year", models.PositiveSmallIntegerField(null=True)),
                ("birth_month", models.PositiveSmallIntegerField(null=True)),
                ("birth_day", models.PositiveSmallIntegerField(null=True)),
                ("birth_place_text", models.TextField(blank=True)),
                ("village", models.TextField(blank=True)),
                ("marital_status", models.TextField(blank=True)),
                ("communion_page", models.TextField(blank=True)),
                ("notes", models.TextField(blank=True)),
                ("household", models.BigIntegerField(null=True)),
                ("unused_certificate", models.BooleanField(default=False)),
                ("duplicate", models.BooleanField(default=False)),
                ("written", models.JSONField(default=dict)),
                ("cells", models.JSONField(default=dict)),
                ("inferred", models.JSONField(default=dict)),
                ("doubtful", models.JSONField(default=dict)),
                ("words", django.contrib.postgres.search.SearchVectorField(default="", editable=False)),
                ("age", models.PositiveSmallIntegerField(editable=False, null=True)),
                ("distance_km", models.FloatField(editable=False, null=True)),
                (
                    "book",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="records", to="records.book"
                    ),
                ),
                (
                    "opening",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="records",
                        to="records.opening",
                    ),
                ),
                (
                    "birth_place",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="records.parish",
                    ),
                ),
                (
                    "parish",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="records",
                        to="records.parish",
                    ),
                ),
                (
                    "place",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="mentions",
                        to="records.parish",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="book",
            name="parish",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="books",
                to="records.parish",
            ),
        ),
        migrations.CreateModel(
            name="PlaceName",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("source", models.CharField(default="operator", max_length=40)),
                ("in_use", models.BooleanField(default=True)),
                (
                    "parish",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="names",
                        to="records.parish",
                        verbose_name="place",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RetiredRecord",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("table", models.PositiveSmallIntegerField()),
                ("row", models.PositiveSmallIntegerField()),
                ("boxes", models.JSONField(default=list)),
                ("successor", models.BigIntegerField(null=True)),
                (
                    "opening",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="retired_records",
                        to="records.opening",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reader", models.CharField(blank=True, max_length=300)),
                ("notice", models.TextField(blank=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("working", "Working"),
                            ("complete", "Complete"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="working",
                        max_length=10,
                    ),
                ),
                ("facts", models.JSONField(default=dict)),
                ("changes", models.JSONField(default=dict)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("finished", models.DateTimeField(blank=True, null=True)),
                (
                    "author",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "book",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="runs", to="records.book"
                    ),
                ),
                ("documents", models.ManyToManyField(related_name="runs", to="records.document")),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.AddField(
            model_name="book",
            name="published_run",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="records.run",
            ),
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                (
                    "departure",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        related_name="arrival_link",
                        serialize=False,
                        to="records.record",
                    ),
                ),
                ("score", models.FloatField()),
                (
                    "arrival",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="departure_link",
                        to="records.record",
                    ),
                ),
                (
                    "arrival_book",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="records.book",
                    ),
                ),
                (
                    "departure_book",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="records.book",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Duplicate",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "verdict",
                    models.CharField(
                        choices=[
                            ("found", "found by Muutto"),
                            ("same", "the same, says an operator"),
                            ("distinct", "distinct, says an operator"),
                        ],
                        default="found",
                        max_length=10,
                    ),
                ),
                (
                    "decided_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "copy",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="copy_of",
                        to="records.opening",
                    ),
                ),
                (
                    "original",
                    models.ForeignKey(
                        help_text="The one that is counted.",
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="copies",
                        to="records.opening",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        django.db.models.functions.comparison.Least("copy", "original"),
                        django.db.models.functions.comparison.Greatest("copy", "original"),
                        name="duplicate_pair_once",
                        violation_error_message="These two openings are already listed as a pair.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("copy", models.F("original")), _negated=True),
                        name="duplicate_of_another",
                        violation_error_message="An opening cannot be a copy of itself.",
                    ),
                ],
            },
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(fields=["parish", "id"], name="record_parish"),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(fields=["place", "id"], name="record_place"),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(fields=["year", "id"], name="record_year"),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(
                django.db.models.functions.comparison.Coalesce(
                    "year", 9999, output_field=models.IntegerField()
                ),
                models.F("id"),
                name="record_year_order",
            ),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(
                models.F("parish"),
                django.db.models.functions.comparison.Coalesce(
                    "year", 9999, output_field=models.IntegerField()
                ),
                models.F("id"),
                name="record_parish_year_order",
            ),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(
                condition=models.Q(("birth_year__isnull", False)),
                fields=["birth_year", "birth_month", "birth_day"],
                name="record_birth",
            ),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(
                condition=models.Q(("birth_place__isnull", False)),
                fields=["birth_place", "id"],
                name="record_birth_place",
            ),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(
                condition=models.Q(("household__isnull", False)),
                fields=["household"],
                name="record_household",
            ),
        ),
        migrations.AddIndex(
            model_name="record",
            index=django.contrib.postgres.indexes.GinIndex(
                models.Func(
                    "id",
                    output_field=django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), size=None
                    ),
                    template="(ARRAY[%(expressions)s >> 18])",
                ),
                models.F("words"),
                fastupdate=False,
                name="record_words",
            ),
        ),
        migrations.AddConstraint(
            model_name="placename",
            constraint=models.UniqueConstraint(fields=("parish", "name"), name="place_name_once"),
        ),
    ]
