from django.urls import include, path

from . import views
from .features import feature_modules

urlpatterns = [
    path("", views.page, name="editor"),
    path("service-worker.js", views.service_worker),
    *(path("", include(urls)) for urls in feature_modules("urls")),
]
