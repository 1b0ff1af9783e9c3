from django.db import migrations, models


def widen(apps, schema_editor):
    table = apps.get_model("store", "Purchase")._meta.db_table
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute(f"ALTER TABLE {table} REPLICA IDENTITY FULL")


class Migration(migrations.Migration):
    atomic = False
    dependencies = (("store", "0001_initial"),)
    operations = (
        migrations.AlterField("order", "id", models.BigAutoField(primary_key=True)),
        migrations.DeleteModel("Seen"),
        migrations.RenameModel("Order", "Purchase"),
        migrations.RenameField("purchase", "kinds", "sorts"),
        migrations.RenameField("line", "order", "purchase"),
        migrations.AlterUniqueTogether("purchase", set()),
        migrations.AlterModelTable("kind", "kinds"),
        migrations.AlterField("line", "loose", models.BigIntegerField(null=True)),
        migrations.AddConstraint("line", models.UniqueConstraint(fields=["by_code"], name="once")),
        migrations.AddField("line", "kind", models.ForeignKey("store.Kind", models.CASCADE)),
        migrations.RemoveField("kind", "c0"),
        migrations.SeparateDatabaseAndState(
            state_operations=[migrations.RemoveField("kind", "c1")]
        ),
        migrations.RunSQL(
            ["ALTER TABLE kinds ADD raw int"],
            state_operations=[migrations.AddField("kind", "raw", models.IntegerField(null=True))],
        ),
        migrations.RenameField("kind", "raw", "cooked"),
        migrations.RunPython(widen),
    )
