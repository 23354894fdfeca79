"""The operator's view of accounts. It has counts of tabs, and no way to ask a tab anything."""

from typing import Any

from asgiref.sync import async_to_sync
from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from accounts.models import Grant, Key, User
from accounts.signals import DeletionRefused
from billing.models import Membership
from billing.plans import grant_pro, plan_of

from .live import live_counts

admin.site.site_header = admin.site.site_title = "TablaCognita"
admin.site.index_title = "Administration"


class CredentialInline(admin.TabularInline):  # type: ignore[type-arg]
    fields = readonly_fields = ("name", "created_at", "last_used_at")

    def has_add_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False


class KeyInline(CredentialInline):
    model = Key
    verbose_name_plural = "keys (delete one to revoke it)"


class GrantInline(CredentialInline):
    model = Grant
    verbose_name_plural = "OAuth grants (delete one to revoke it)"


class UserForm(forms.ModelForm):  # type: ignore[type-arg]
    granted = forms.BooleanField(label="Pro without payment", required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["granted"] = Membership.of(self.instance).granted


@admin.register(User)
class UserAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["email", "plan", "subscription", "is_active", "date_joined", "last_login"]
    list_filter = ["is_active", "is_staff", "membership__status"]
    list_select_related = ["membership"]
    search_fields = ["email", "id", "membership__customer_id"]
    ordering = ["-date_joined"]
    actions = ["grant", "withdraw", "revoke", "disable"]

    form = UserForm
    inlines = [KeyInline, GrantInline]
    fieldsets = [
        (None, {"fields": ["email", "id", "date_joined", "last_login", "connected", "is_active"]}),
        ("Plan", {"fields": ["plan", "subscription", "customer", "granted"]}),
    ]
    readonly_fields = [
        "email",
        "id",
        "date_joined",
        "last_login",
        "connected",
        "plan",
        "subscription",
        "customer",
    ]

    def plan(self, user: User) -> str:
        return plan_of(Membership.of(user)).tier.title()

    def subscription(self, user: User) -> str:
        membership = Membership.of(user)
        if not membership.subscribed:
            return membership.status or self.get_empty_value_display()
        verb = "renews" if membership.renews else "ends"
        return f"{membership.status}, {verb} {membership.period_end:%Y-%m-%d}"

    @admin.display(description="Stripe customer")
    def customer(self, user: User) -> str:
        return Membership.of(user).customer_id or self.get_empty_value_display()

    @admin.display(description="Connected now")
    def connected(self, user: User) -> str:
        counts = async_to_sync(live_counts)(str(user.pk))
        return f"Agents: {counts.agents}. Tabs: {counts.tabs}."

    @admin.action(description="Grant Pro", permissions=["change"])
    def grant(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            grant_pro(user)
        self._report(request, users, "Granted Pro")

    @admin.action(description="Take back granted Pro", permissions=["change"])
    def withdraw(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            grant_pro(user, granted=False)
        self._report(request, users, "Took back granted Pro")

    @admin.action(description="Revoke all keys and OAuth grants", permissions=["change"])
    def revoke(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            user.keys.all().delete()
            user.grants.all().delete()
        self._report(request, users, "Revoked all keys and OAuth grants")

    @admin.action(description="Disable", permissions=["change"])
    def disable(self, request: HttpRequest, users: QuerySet[User]) -> None:
        # Saved one by one, because only a save announces the change to the relay.
        for user in users:
            user.is_active = False
            user.save(update_fields=["is_active"])
        self._report(request, users, "Disabled")

    def _report(self, request: HttpRequest, users: QuerySet[User], deed: str) -> None:
        for user in users:
            self.log_change(request, user, deed)
        self.message_user(request, f"{deed}: {len(users)} selected.", messages.SUCCESS)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        # Each deletion ends a subscription, which a failure halfway through many could not undo.
        return {name: action for name, action in super().get_actions(request).items() if name in self.actions}

    def save_model(self, request: HttpRequest, obj: User, form: UserForm, change: bool) -> None:
        obj.save(update_fields=["is_active"])
        if "granted" in form.changed_data:
            grant_pro(obj, form.cleaned_data["granted"])

    def delete_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().delete_view(request, *args, **kwargs)
        except DeletionRefused as refusal:
            self.message_user(request, str(refusal), messages.ERROR)
            return HttpResponseRedirect(request.path)
