from django.urls import path, re_path
from django.utils.translation import gettext_lazy as _

from annotate.queues.models import Verdict
from annotate.queues.views import (
    class_queue,
    clusters,
    inspection,
    items,
    lexical,
    library,
    pretranslation,
    reports,
)
from core import navigation
from core.navigation import Group

app_name = "queues"

urlpatterns = [
    path("class/", class_queue.queue, name="class"),
    path("class/tutorial/", class_queue.tutorial, name="tutorial"),
    path("class/skipped/", class_queue.bring_back_skipped, name="class_skipped"),
    path("class/undo/<int:pk>/", class_queue.undo, name="class_undo"),
    path("class/<int:pk>/", class_queue.decide, name="class_decide"),
    path("class/<int:pk>/details/", class_queue.details, name="details"),
    path("class/<int:pk>/terms/", class_queue.terms, name="terms"),
    path("lexical/", lexical.review, name="lexical"),
    path("lexical/skipped/", lexical.bring_back_skipped, name="lexical_skipped"),
    path("lexical/undo/", lexical.undo, name="lexical_undo"),
    path("lexical/<int:pk>/", lexical.decide, name="lexical_decide"),
    path("items/renew/", items.renew, name="renew"),
    path("items/<int:pk>/samples/", items.samples, name="samples"),
    path("clusters/", clusters.clusters, name="clusters"),
    path("clusters/extend/", clusters.extend, name="extend"),
    path("inspection/", inspection.submitted, {"is_class": True}, name="inspection"),
    path("inspection/lexical/", inspection.submitted, {"is_class": False}, name="inspect_lexical"),
    path("inspection/<int:pk>/editor/", inspection.mend_form, name="mend_form"),
    *(
        path(
            f"inspection/<int:pk>/{verdict}/", inspection.judge, {"verdict": verdict}, name=verdict
        )
        for verdict in (Verdict.APPROVED.value, Verdict.MENDED.value, Verdict.WRONG.value)
    ),
    path("inspection/set-aside/", inspection.set_aside, name="set_aside"),
    path("inspection/drafts/<int:pk>/cancel/", pretranslation.cancel, name="cancel_drafts"),
    path("inspection/variants/", inspection.variants, name="variants"),
    path("inspection/twice/", inspection.twice, name="twice"),
    path("inspection/drafts/", pretranslation.overview, name="pretranslation"),
    path("inspection/drafts/engine/", pretranslation.start_engine, name="start_engine"),
    path("inspection/drafts/google/", pretranslation.send_to_google, name="send_to_google"),
    path("inspection/drafts/resume/", pretranslation.resume_google, name="resume_google"),
    path("patterns/", library.library, name="patterns"),
    path("patterns/import/", library.import_file, name="import"),
    re_path(r"^patterns/export\.(?P<table_format>tsv|xlsx)$", library.export_file, name="export"),
    path("patterns/<int:pk>/", library.detail, name="pattern"),
    path("reports/", reports.overview, name="reports"),
    path("reports/<slug:name>.csv", reports.as_csv, name="report_csv"),
]

navigation.add(Group.WORK, 20, "queues:class", _("Class patterns"))
navigation.add(Group.WORK, 30, "queues:lexical", _("Lexical patterns"))
navigation.add(Group.WORK, 40, "queues:inspection", _("Inspection"))
navigation.add(Group.WORK, 45, "queues:clusters", _("Derived patterns"))
navigation.add(Group.KNOWLEDGE, 20, "queues:patterns", _("Patterns"))
navigation.add(Group.INSIGHT, 20, "queues:reports", _("Pattern reports"))
