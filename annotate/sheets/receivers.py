from typing import Any

from django.dispatch import receiver

from annotate.sheets import selectors
from annotate.sheets.models import IssuedSheet
from translation.drafts.models import Release
from translation.drafts.signals import released


@receiver(released)
def freeze_sheet(release: Release, **_: Any) -> None:
    """A reprint must say what the clinician saw, whatever has been edited since."""
    IssuedSheet.objects.create(
        release=release,
        hospital=selectors.hospital().name,
        plain_words=selectors.plain_words(list(release.sentences.all())),
    )
