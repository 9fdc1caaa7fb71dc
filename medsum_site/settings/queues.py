"""The doctors' queues and Google Cloud Translation."""

from medsum_site.settings import env

MEDSUM_LEASE_SECONDS = env.number("MEDSUM_LEASE_SECONDS", 300, minimum=120)
MEDSUM_GOOGLE_API_KEY = env.text("MEDSUM_GOOGLE_API_KEY")
MEDSUM_GOOGLE_URL = env.text(
    "MEDSUM_GOOGLE_URL", "https://translation.googleapis.com/language/translate/v2"
)
