from django.utils import translation

from core.errors import InputError
from core.files import File
from core.jobs import JobContext, Queue, register
from core.models import StoredFile
from summaries.importing import discard_upload, import_documents, remove_summaries
from summaries.models import CorpusImport
from summaries.readers import read_documents
from terminology.services import start_count


@register("summaries.import", Queue.MINING)
def run_import(context: JobContext) -> None:
    corpus_import = CorpusImport.objects.get(pk=context.params["import"])
    content = StoredFile.objects.get(pk=context.params["file"]).read()
    file = File(corpus_import.name, content, context.params.get("encoding", ""))
    try:
        with translation.override(context.params["language"]):
            import_documents(
                corpus_import,
                lambda on_fault: read_documents(file, on_fault),
                skip_bad=context.params["skip_bad"],
                progress=context.progress,
                atomic=context.step,
            )
    except InputError:
        discard_upload(context.job)
        raise
    with context.finishing():
        discard_upload(context.job)
        if corpus_import.added:
            start_count(user=None)


@register("summaries.remove", Queue.MINING)
def run_removal(context: JobContext) -> None:
    remove_summaries(CorpusImport.objects.get(pk=context.params["import"]), context)
