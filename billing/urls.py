from django.conf import settings
from django.urls import URLPattern, URLResolver, include, path

from . import views

urlpatterns: list[URLPattern | URLResolver] = [path("billing/plan/", views.plan)]
if settings.STRIPE_ENABLED:
    urlpatterns.append(path("", include("billing.payments.urls")))
