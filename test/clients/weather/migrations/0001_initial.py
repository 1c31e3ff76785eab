from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True
    operations = [
        migrations.CreateModel(
            "Reading",
            [
                ("pk", models.CompositePrimaryKey("sensor", "minute", primary_key=True, serialize=False)),
                ("sensor", models.IntegerField()),
                ("minute", models.IntegerField()),
            ],
        )
    ]
