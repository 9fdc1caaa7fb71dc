from django.urls import path
from django.utils.translation import gettext_lazy as _

from core import navigation
from terminology.views import imports, queues, terms

app_name = "terminology"

urlpatterns = [
    path("", terms.term_list, name="list"),
    path("new/", terms.edit, name="new"),
    path("<int:pk>/", terms.edit, name="edit"),
    path("<int:pk>/reject/", terms.reject, name="reject"),
    path("export/", terms.export, name="export"),
    path("counts/", terms.counts, name="counts"),
    path("review/", queues.review, name="review"),
    path("review/<int:pk>/", queues.decide, name="decide"),
    path("reports/<int:pk>/close/", queues.close_report, name="close_report"),
    path("several/", queues.several, name="several"),
    path("several/choose/", queues.choose, name="choose"),
    path("unknown/", queues.unknown, name="unknown"),
    path("unknown/add/", queues.add_unknown, name="add_unknown"),
    path("recount/", queues.recount, name="recount"),
    path("imports/", imports.import_list, name="imports"),
    path("imports/<int:pk>/", imports.import_detail, name="import"),
    path("imports/<int:pk>/act/", imports.import_action, name="import_action"),
    path("imports/umls/", imports.semantic_type_mapping, name="semantic_types"),
]

navigation.add(navigation.Group.KNOWLEDGE, 10, "terminology:list", _("Terms"))
