from translation.drafts.models.draft import OPEN_STATUSES, Draft, Status, Submission
from translation.drafts.models.release import Release, ReleasedSentence
from translation.drafts.models.segment import Cause, Override, Revision, Segment, Withholding

__all__ = [
    "OPEN_STATUSES",
    "Cause",
    "Draft",
    "Override",
    "Release",
    "ReleasedSentence",
    "Revision",
    "Segment",
    "Status",
    "Submission",
    "Withholding",
]
