from core.models.audit_event import AuditEvent, AuditMention
from core.models.job import Job
from core.models.stored_file import StoredFile
from core.models.user import User

__all__ = ["AuditEvent", "AuditMention", "Job", "StoredFile", "User"]
