from django.urls import path
from django.utils.translation import gettext_lazy

from core import navigation
from patterns.instructions import views

app_name = "instructions"

navigation.add(
    navigation.Group.KNOWLEDGE, 15, "instructions:library", gettext_lazy("Instruction library")
)

urlpatterns = [
    path("", views.library, name="library"),
    path("new/", views.edit, name="new"),
    path("<int:pk>/", views.edit, name="edit"),
    path("import/", views.import_table, name="import"),
    path("export/", views.export, name="export"),
]
