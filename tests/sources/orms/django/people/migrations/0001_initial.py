from django.db import migrations, models


class Migration(migrations.Migration):
    operations = (
        migrations.CreateModel(
            "Member",
            [("name", models.SlugField()), ("id", models.AutoField(primary_key=True))],
            options={"db_table": "members"},
        ),
    )
