from allauth.account.decorators import secure_admin_login
from django.conf import settings
from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("editor.urls")),
    path("", include("accounts.urls")),
]

if not settings.STANDALONE:
    import relay.admin  # noqa: F401

    urlpatterns += [
        path("", include("billing.urls")),
        # One sign-in form for everybody, so that its rate limits guard operators too.
        path("admin/login/", secure_admin_login(admin.site.login)),
        path("admin/", admin.site.urls),
    ]
