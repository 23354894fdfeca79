from django.conf import settings
from django.urls import URLPattern, path
from django.views.generic import TemplateView

from . import views

urlpatterns: list[URLPattern] = []

if settings.CLOUD_PROVIDERS:
    urlpatterns.append(
        path("cloud/callback/", TemplateView.as_view(template_name="editor/cloud_callback.html"))
    )
if "box" in settings.CLOUD_PROVIDERS:
    urlpatterns.append(path("cloud/box/token/", views.box_token, name="box_token"))
