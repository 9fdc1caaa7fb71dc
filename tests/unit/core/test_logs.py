import logging
import sys

from core.logs import PrivateFormatter


def test_a_traceback_shows_types_and_places_but_no_message():
    patient_text = "".join(["pneu", "monia"])
    try:
        try:
            raise KeyError(patient_text)
        except KeyError as error:
            raise ValueError(patient_text) from error
    except ValueError:
        record = logging.LogRecord("a", logging.ERROR, "", 0, "failed", (), sys.exc_info())
    logging.Formatter().format(record)

    text = PrivateFormatter().format(record)

    assert patient_text not in text
    assert all(part in text for part in ("KeyError", "ValueError", "test_logs.py"))
