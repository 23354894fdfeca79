from django.urls import path

from . import views

urlpatterns = [
    path("library/model/", views.model_description),
    path("library/model/<slug:model_id>/<name>", views.model_file),
    path("library/companion.zip", views.companion),
]
