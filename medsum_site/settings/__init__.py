"""Settings, all from the environment: see docs/settings.md."""

from medsum_site.settings.api import *  # noqa: F403
from medsum_site.settings.apps import *  # noqa: F403
from medsum_site.settings.base import *  # noqa: F403
from medsum_site.settings.engines import *  # noqa: F403
from medsum_site.settings.mining import *  # noqa: F403
from medsum_site.settings.queues import *  # noqa: F403
from medsum_site.settings.security import *  # noqa: F403
