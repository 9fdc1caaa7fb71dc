from django.urls import path
from django.views.i18n import set_language

from core import views
from core.permissions import public

urlpatterns = [
    path("", views.home, name="home"),
    path("healthz", views.health, name="health"),
    path("jobs/<int:pk>/", views.job_progress, name="job_progress"),
    path("language/", public(set_language), name="set_language"),
]
