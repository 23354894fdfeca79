from django.conf import settings
from django.db import models


class DailyUse(models.Model):
    """How many requests an account made of the operator's model on one day, in UTC."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    day = models.DateField()
    requests = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "day"], name="one_count_a_day")]

    def __str__(self) -> str:
        return f"{self.requests} on {self.day}"
