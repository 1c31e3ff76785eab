from django.db import models


class Reading(models.Model):
    pk = models.CompositePrimaryKey("sensor", "minute")
    sensor = models.IntegerField()
    minute = models.IntegerField()
    celsius = models.FloatField(null=True)
