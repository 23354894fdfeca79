"""The admin site. It has counts of an account's tabs, and no way to ask a tab anything."""

from asgiref.sync import async_to_sync
from django.contrib import admin

from accounts.models import User
from assistant.allowance import usage_summary
from billing.admin import PlanAdmin
from relay.workers.live import live_counts

admin.site.site_header = admin.site.site_title = "TablaCognita"
admin.site.index_title = "Administration"


@admin.register(User)
class UserAdmin(PlanAdmin):
    readonly_fields = (*PlanAdmin.readonly_fields, "connected", "assistant_requests")
    fieldsets = [*PlanAdmin.fieldsets, ("Activity", {"fields": ["connected", "assistant_requests"]})]

    @admin.display(description="Connected now")
    def connected(self, user: User) -> str:
        counts = async_to_sync(live_counts)(str(user.pk))
        return f"Agents: {counts.agents}. Tabs: {counts.tabs}."

    @admin.display(description="Requests to this server's model")
    def assistant_requests(self, user: User) -> str:
        return usage_summary(str(user.pk))
