from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("editor.urls")),
    path("", include("relay.urls")),
    path("", include("billing.urls")),
    path("", include("accounts.urls")),
    path("admin/", admin.site.urls),
]
