"""Reading the instruction library."""

from django.db.models import Count, Max

from core.caching import Latest
from language.standing import Standing
from patterns.instructions.library import Library
from patterns.instructions.models import Instruction

_library: Latest[Library] = Latest()


def current_library() -> Library:
    """The approved and the unreviewed wordings. One small query while nothing has changed."""
    version = Instruction.objects.aggregate(count=Count("pk"), latest=Max("changed_at"))
    in_use = Instruction.objects.exclude(standing=Standing.REJECTED)
    return _library.get(tuple(version.values()), lambda: Library(row.wording for row in in_use))
