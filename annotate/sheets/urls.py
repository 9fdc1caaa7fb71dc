from django.urls import path
from django.utils.translation import gettext_lazy

from annotate.sheets.views import explanations, hospital
from core import navigation

app_name = "sheets"

navigation.add(navigation.Group.KNOWLEDGE, 16, "sheets:explanations", gettext_lazy("Plain words"))
navigation.add(navigation.Group.ADMINISTRATION, 5, "sheets:hospital", gettext_lazy("Hospital"))

urlpatterns = [
    path("hospital/", hospital.hospital, name="hospital"),
    path("hospital/<slug:code>/", hospital.language, name="language"),
    path("plain-words/", explanations.explanations, name="explanations"),
    path("plain-words/new/", explanations.edit, name="new_explanation"),
    path("plain-words/<int:pk>/", explanations.edit, name="explanation"),
]
