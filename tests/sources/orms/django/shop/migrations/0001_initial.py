from django.db import migrations, models


class Migration(migrations.Migration):
    operations = (migrations.CreateModel("Replaced", [("name", models.TextField())]),)
