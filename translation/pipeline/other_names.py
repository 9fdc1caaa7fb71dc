"""A name in the text that is not the patient's: the usual trace of text from another chart."""

from language.flags import Flag, Severity
from language.i18n import gettext_noop
from summaries.names import other_names

OTHER_NAME = "other_name"
_MESSAGE = gettext_noop("The text has “%(name)s”, but this is the summary of %(patient)s.")


def check_names(text: str, patient_name: str, chart_number: str) -> list[Flag]:
    patient = f"{patient_name} {chart_number}".strip()
    flags = []
    for name in other_names(text, patient_name, chart_number) if patient else []:
        span = (start, start + len(name)) if (start := text.find(name)) >= 0 else None
        values = {"name": name, "patient": patient}
        flags.append(Flag(OTHER_NAME, Severity.WARNING, _MESSAGE, values, span))
    return flags
