"""The admin's pages for people and their roles."""

from django.conf import settings
from django.contrib import messages
from django.db.models import Q
from django.forms import model_to_dict
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from core.access import services
from core.access.forms import NewPersonForm, PersonForm, TemporaryPasswordForm
from core.access.lockout import locked_usernames
from core.errors import UserError
from core.models import User
from core.permissions import SignedInRequest, requires
from core.roles import Permission, Role
from core.web import page_of


@requires(Permission.MANAGE_PEOPLE)
@require_safe
def people(request: SignedInRequest) -> HttpResponse:
    query = request.GET.get("q", "").replace("\0", "").strip()[:150]
    found = User.objects.filter(Q(username__icontains=query) | Q(full_name__icontains=query))
    context = {
        "page": page_of(request, found.order_by("-is_active", "username")),
        "query": query,
        "locked": locked_usernames(),
    }
    return render(request, "access/people.html", context)


@requires(Permission.MANAGE_PEOPLE)
def add_person(request: SignedInRequest) -> HttpResponse:
    form = NewPersonForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        details = {**form.cleaned_data, "password": form.cleaned_data["password"] or None}
        try:
            person = services.add_person(**details, user=request.user)
        except UserError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, _("%(name)s has been added.") % {"name": person})
            return redirect("people")
    return render(request, "access/add_person.html", {"form": form})


@requires(Permission.MANAGE_PEOPLE)
def change_person(request: SignedInRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)
    form, status = _details_form(person, _posted(request, "details")), 200
    password_form = TemporaryPasswordForm(_posted(request, "password"))
    posted = form if form.is_bound else password_form
    if posted.is_valid():
        service = services.change_person if posted is form else services.set_password
        try:
            service(person=person, user=request.user, **posted.cleaned_data)
        except services.StaleFormError as error:
            messages.error(request, str(error))
            form, status = _details_form(person, None), 409
        except UserError as error:
            posted.add_error(None, str(error))
        else:
            messages.success(request, _("The change to %(name)s is saved.") % {"name": person})
            return redirect("home" if person == request.user else "people")
    context = {
        "person": person,
        "form": form,
        "password_form": password_form,
        "is_locked": person.username.lower() in locked_usernames(),
        "directory_roles": [Role(role).label for role in settings.MEDSUM_LDAP_ROLE_GROUPS],
    }
    return render(request, "access/person.html", context, status=status)


def _details_form(person: User, posted: QueryDict | None) -> PersonForm:
    present = model_to_dict(person, PersonForm.base_fields)
    return PersonForm(posted, initial=present | {"seen": services.state_of(person)})


def _posted(request: SignedInRequest, form_name: str) -> QueryDict | None:
    return request.POST if request.POST.get("form") == form_name else None


@requires(Permission.MANAGE_PEOPLE)
@require_POST
def unlock(request: SignedInRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)
    services.unlock(person=person, user=request.user)
    messages.success(request, _("%(name)s may sign in again.") % {"name": person})
    return redirect("people")
