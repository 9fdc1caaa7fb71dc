from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from core.permissions import public

urlpatterns = [
    path("sign-in/", public(LoginView.as_view(template_name="access/sign_in.html")), name="login"),
    path("sign-out/", public(LogoutView.as_view()), name="logout"),
]
