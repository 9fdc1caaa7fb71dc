from django.urls import path
from django.utils.translation import gettext_lazy as _

from core import navigation
from core.access.views import account, audit_log, people
from core.permissions import public

urlpatterns = [
    path("sign-in/", public(account.SignIn.as_view()), name="login"),
    path("sign-out/", public(account.SignOut.as_view()), name="logout"),
    path("sign-in/state/", account.sign_in_state, name="sign_in_state"),
    path("password/", account.password_change, name="password_change"),
    path("people/", people.people, name="people"),
    path("people/add/", people.add_person, name="add_person"),
    path("people/<int:pk>/", people.change_person, name="change_person"),
    path("people/<int:pk>/unlock/", people.unlock, name="unlock_person"),
    path("audit/", audit_log.audit_log, name="audit_log"),
    path("audit/export/", audit_log.export_audit_log, name="export_audit_log"),
]

navigation.add(navigation.Group.ADMINISTRATION, 70, "people", _("People"))
navigation.add(navigation.Group.ADMINISTRATION, 80, "audit_log", _("Audit log"))
