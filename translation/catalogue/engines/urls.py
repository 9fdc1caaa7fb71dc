from django.urls import path
from django.utils.translation import gettext_lazy as _

from core import navigation
from translation.catalogue.engines import views

app_name = "engines"
urlpatterns = [
    path("", views.engine_list, name="list"),
    path("choose/", views.choose, name="choose"),
    path("check/", views.check_health, name="check"),
    path("models/", views.model_list, name="models"),
    path("models/<int:pk>/", views.decide_on_model, name="model"),
    path("comparisons/", views.comparison_list, name="comparisons"),
    path("comparisons/<int:pk>/", views.comparison_detail, name="comparison"),
    path("comparisons/<int:pk>/delete/", views.delete_comparison, name="delete_comparison"),
]

navigation.add(navigation.Group.ADMINISTRATION, 20, "engines:list", _("Engines"))
