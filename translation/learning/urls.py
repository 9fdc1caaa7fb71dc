from django.urls import path
from django.utils.translation import gettext_lazy as _

from core import navigation
from translation.learning import views

app_name = "learning"
urlpatterns = [
    path("memory/", views.memory, name="memory"),
    path("memory/exchange/", views.exchange, name="exchange"),
    path("memory/export/", views.export, name="export"),
    path("memory/<int:pk>/withdraw/", views.withdraw, name="withdraw"),
    path("memory/<int:pk>/use/", views.use, name="use"),
    path("memory/held/", views.memory, {"state": "held"}, name="held"),
    path("memory/withdrawn/", views.memory, {"state": "withdrawn"}, name="withdrawn"),
    path("memory/wordings/", views.wordings, name="wordings"),
    path("memory/wordings/<int:pk>/withdraw/", views.withdraw_wording, name="withdraw_wording"),
    path("memory/wordings/<int:pk>/restore/", views.restore_wording, name="restore_wording"),
    path("models/", views.versions, name="versions"),
    path("models/improve/", views.improve, name="improve"),
    path("models/<int:pk>/make-live/", views.roll_back, name="roll_back"),
    path("quality/", views.quality, name="quality"),
]

navigation.add(navigation.Group.KNOWLEDGE, 30, "learning:memory", _("Memory"))
navigation.add(navigation.Group.INSIGHT, 20, "learning:quality", _("Draft quality"))
navigation.add(navigation.Group.ADMINISTRATION, 25, "learning:versions", _("Models"))
