from django.db import migrations


class Migration(migrations.Migration):
    atomic = False
    dependencies = [("weather", "0001_initial")]
    operations = [
        migrations.RunSQL(
            "CALL wide.convert('weather_reading', 'sensor', 'minute DESC')",
            reverse_sql="CALL wide.revert('weather_reading')",
        )
    ]
