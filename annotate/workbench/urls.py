from django.urls import include, path
from django.utils.translation import gettext_lazy

from annotate.workbench.views import copies, editor, release, sentence, worklist
from core import navigation

app_name = "workbench"

navigation.add(navigation.Group.WORK, 10, "workbench:worklist", gettext_lazy("Summaries"))

summary_patterns = [
    path("", editor.editor, name="editor"),
    path("sync/", editor.sync, name="sync"),
    path("recover/", editor.recover, name="recover"),
    path("draft-again/", editor.draft_again, name="draft_again"),
    path("stop-drafting/", editor.stop_drafting, name="stop_drafting"),
    path("hand-over/", editor.hand_over, name="hand_over"),
    path("patient/", editor.correct_patient, name="patient"),
    path("full/", editor.set_full, name="set_full"),
    path("sensitive/", release.decide_on_sensitive, name="sensitive"),
    path("release/", release.release, name="release"),
    path("withdraw/", release.withdraw, name="withdraw"),
    path("dialog/hand-over/", editor.hand_over_dialog, name="hand_over_dialog"),
    path("dialog/patient/", editor.patient_dialog, name="patient_dialog"),
    path("dialog/record/", editor.record_dialog, name="record_dialog"),
    path("dialog/release/", release.release_dialog, name="release_dialog"),
    path("dialog/withdraw/", release.withdraw_dialog, name="withdraw_dialog"),
    path("copy/", copies.print_page, name="copy"),
    path("copy/printing/", copies.printing, name="printing"),
    path("copy.pdf", copies.download_pdf, name="pdf"),
    path("copy.docx", copies.download_docx, name="docx"),
    path("copy.txt", copies.download_text, name="text"),
]

sentence_patterns = [
    path("save/", sentence.save, name="save"),
    path("confirm/", sentence.confirm, name="confirm"),
    path("medicines/", sentence.save_medicines, name="medicines"),
    path("move/", sentence.move, name="move"),
    path("offers/", sentence.offers, name="offers"),
    path("take-offers/", sentence.take_offers, name="take_offers"),
    path("english/", sentence.rewrite_english, name="english"),
    path("join/", sentence.join, name="join"),
    path("override/", sentence.override, name="override"),
    path("propose/", sentence.propose, name="propose"),
    path("withhold/", sentence.withhold, name="withhold"),
    path("panel/changes/", sentence.changes_panel, name="changes_panel"),
    path("panel/english/", sentence.english_panel, name="english_panel"),
    path("panel/medicine/", sentence.medicine_panel, name="medicine_panel"),
    path("panel/override/", sentence.override_panel, name="override_panel"),
    path("panel/propose/", sentence.propose_panel, name="propose_panel"),
    path("panel/suggestions/", sentence.suggestions_panel, name="suggestions_panel"),
    path("panel/withhold/", sentence.withhold_panel, name="withhold_panel"),
]

urlpatterns = [
    path("", worklist.show_worklist, name="worklist"),
    path("new/", worklist.new_summary, name="new"),
    path("hand-over/", worklist.hand_over_several, name="hand_over_several"),
    path("<int:pk>/", include(summary_patterns)),
    path("sentences/<int:segment_id>/", include(sentence_patterns)),
]
