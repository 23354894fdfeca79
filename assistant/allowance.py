"""Each account's daily requests to the operator's model. The database counts, so all workers agree."""

from datetime import date, timedelta

from django.conf import settings
from django.db.models import F, QuerySet, Sum
from django.utils import timezone

from .models import DailyUse

KEPT_DAYS = 30


def requests_left(account_id: str) -> int:
    return max(0, int(settings.ASSISTANT_ALLOWANCE) - _total(_uses(account_id).filter(day=_today())))


def spend(account_id: str) -> date | None:
    """Counts a request and gives its day, unless none is left."""
    uses, day = _uses(account_id), _today()
    use, is_first = uses.get_or_create(user_id=account_id, day=day)
    if is_first:
        uses.filter(day__lte=day - timedelta(KEPT_DAYS)).delete()
    with_room = uses.filter(pk=use.pk, requests__lt=settings.ASSISTANT_ALLOWANCE)
    return day if with_room.update(requests=F("requests") + 1) else None


def give_back(account_id: str, day: date) -> None:
    _uses(account_id).filter(day=day, requests__gt=0).update(requests=F("requests") - 1)


def usage_summary(account_id: str) -> str:
    recent = _uses(account_id).filter(day__gt=_today() - timedelta(KEPT_DAYS))
    today = _total(recent.filter(day=_today()))
    return f"Today: {today} of {settings.ASSISTANT_ALLOWANCE}. Last {KEPT_DAYS} days: {_total(recent)}."


def _uses(account_id: str) -> QuerySet[DailyUse]:
    return DailyUse.objects.filter(user_id=account_id)


def _total(uses: QuerySet[DailyUse]) -> int:
    return uses.aggregate(total=Sum("requests"))["total"] or 0


def _today() -> date:
    return timezone.now().date()
