from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("weather", "0002_wide")]
    operations = [migrations.AddField("Reading", "celsius", models.FloatField(null=True))]
