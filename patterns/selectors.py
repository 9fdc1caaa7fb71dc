"""Reading bilingual patterns."""

from django.db.models import Q, QuerySet

from core.caching import Latest
from language.standing import Standing
from patterns import notation
from patterns.book import Pattern, PatternBook
from patterns.models import DERIVED, BilingualPattern, BookVersion

_book: Latest[PatternBook] = Latest()


def book_version() -> str:
    """Changes whenever `current_patterns` does."""
    return str(BookVersion.objects.values_list("token", flat=True).first() or "")


def current_patterns() -> PatternBook:
    """The approved and the unreviewed patterns. One small query while nothing has changed."""
    return _book.get(book_version(), _build_book)


def _build_book() -> PatternBook:
    usable = BilingualPattern.objects.filter(standing__in=(Standing.APPROVED, Standing.UNREVIEWED))
    patterns = []
    for pk, key, chinese, standing in usable.order_by("key").values_list(
        "pk", "key", "chinese", "standing"
    ):
        keys = notation.split_key(key)
        patterns.append(
            Pattern(pk, keys, notation.parse_chinese(keys, chinese), Standing(standing))
        )
    return PatternBook(patterns)


def awaiting_confirmation() -> QuerySet[BilingualPattern]:
    return BilingualPattern.objects.filter(standing=Standing.UNREVIEWED, origin__in=DERIVED)


def search_patterns(
    *, text: str = "", standing: str = "", is_class: bool | None = None
) -> QuerySet[BilingualPattern]:
    """Patterns whose English or Chinese holds every word of `text`, latest change first."""
    patterns = BilingualPattern.objects.order_by("-changed_at", "pk")
    class_of = {name: slot_class for slot_class, name in notation.CHINESE_NAMES.items()}
    for word in text.split():
        name = word.rstrip("0123456789")
        key = class_of.get(name, name if name in notation.CLASS_NAMES else word)
        patterns = patterns.filter(Q(key__icontains=key) | Q(chinese__icontains=word))
    if standing:
        patterns = patterns.filter(standing=standing)
    return patterns if is_class is None else patterns.filter(is_class=is_class)
