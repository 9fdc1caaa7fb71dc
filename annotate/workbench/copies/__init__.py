"""The patient's copy, laid out once and written as a print page, a docx file or plain text."""
