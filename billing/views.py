"""The plan, as the Account panel shows it."""

from django.conf import settings
from django.http import JsonResponse
from django.urls import reverse
from django.utils.dateformat import format as format_date
from django.views.decorators.http import require_safe

from accounts.http import SignedInRequest, panel_view, public_origin

from .models import Membership
from .plans import PRO, PRO_PRICE, plan_of, upgrade_advice


@require_safe
@panel_view
def plan(request: SignedInRequest) -> JsonResponse:
    membership = Membership.of(request.user)
    current = plan_of(membership)
    return JsonResponse(
        {
            "tier": current.tier,
            "max_agents": current.max_agents,
            "summary": _summary(membership, public_origin(request)),
            "action": _action(membership),
        }
    )


def _summary(membership: Membership, origin: str) -> str:
    if membership.status == "past_due":
        return "The last payment failed. Pro continues while Stripe tries again: please check your card."
    if membership.subscribed and membership.period_end:
        day = format_date(membership.period_end, "F j, Y")
        return f"Renews on {day}." if membership.renews else f"Cancelled. The paid period ends on {day}."
    if membership.granted:
        return "Granted by this server's operator."
    if membership.has_subscription:
        return "Pro is on hold until its payment goes through."
    if settings.STRIPE_ENABLED:
        return f"Pro allows {PRO.max_agents} agents at once, for {PRO_PRICE}."
    return upgrade_advice(origin)


def _action(membership: Membership) -> dict[str, str] | None:
    if not settings.STRIPE_ENABLED:
        return None
    if membership.has_subscription:
        return {"label": "Manage Subscription", "url": reverse("manage_subscription")}
    return None if membership.granted else {"label": "Upgrade to Pro", "url": reverse("upgrade")}
