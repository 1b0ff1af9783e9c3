from django.conf import settings
from django.db import migrations, models

from shop.fields import Optional

KINDS = [
    models.BigIntegerField(),
    models.BinaryField(),
    models.BooleanField(db_default=True),
    models.DateField(null=True),
    models.DateTimeField(),
    models.DecimalField(max_digits=9, decimal_places=3),
    models.DurationField(),
    models.EmailField(),
    models.FileField(),
    models.FloatField(),
    models.GenericIPAddressField(),
    models.JSONField(),
    models.PositiveIntegerField(),
    models.PositiveSmallIntegerField(),
    models.TextField(),
    models.TimeField(),
    models.URLField(max_length=90),
    models.UUIDField(),
    Optional(max_length=7),
]


class Migration(migrations.Migration):
    replaces = (("store", "0001_initial"),)
    dependencies = (migrations.swappable_dependency(settings.AUTH_USER_MODEL),)
    operations = (
        migrations.CreateModel("Kind", [(f"c{n}", kind) for n, kind in enumerate(KINDS)]),
        migrations.CreateModel(
            "Order",
            [
                ("code", models.CharField(max_length=8, unique=True)),
                ("id", models.AutoField(auto_created=True, primary_key=True)),
                ("buyer", models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)),
                ("kinds", models.ManyToManyField("store.Kind")),
                ("others", models.ManyToManyField("store.order")),
            ],
            options={"order_with_respect_to": "buyer", "unique_together": {("code", "buyer")}},
        ),
        migrations.CreateModel(
            "Line",
            [
                ("order", models.OneToOneField("store.Order", models.CASCADE, primary_key=True)),
                ("by_code", models.ForeignKey("store.Order", models.CASCADE, to_field="code")),
                ("loose", models.IntegerField(db_column="Loose")),
            ],
        ),
        migrations.CreateModel("Seen", [], options={"proxy": True}, bases=("store.order",)),
        migrations.CreateModel("AModelWhoseNameIsSoLongThatItsTableMustBeCutShortAndHashed2", []),
    )
