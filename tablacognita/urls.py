from django.conf import settings
from django.contrib import admin
from django.urls import URLPattern, URLResolver, include, path
from django.views.generic import RedirectView

from accounts.http import lazy_view
from accounts.leaving import SignOut

from .views import admin_login

urlpatterns: list[URLPattern | URLResolver] = [
    path("", include("editor.urls")),
    path("", include("accounts.urls")),
    path("tablacognita.mcpb", lazy_view("tablacognita.bundle.views.download")),
]

if not settings.STANDALONE:
    import tablacognita.admin  # noqa: F401

    urlpatterns += [
        path("", include("billing.urls")),
        path("admin/login/", admin_login),
        # The admin's own view does nothing once the sign-in has expired, which would leave the editor open.
        path("admin/logout/", SignOut.as_view()),
        # The admin's own form would leave the keys as they are.
        path(
            "admin/password_change/",
            admin.site.admin_view(RedirectView.as_view(pattern_name="account_change_password")),
        ),
        path("admin/", admin.site.urls),
    ]
