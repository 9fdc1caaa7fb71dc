"""The REST API."""

from medsum_site.settings import env

MEDSUM_API_REQUESTS_PER_MINUTE = env.number("MEDSUM_API_REQUESTS_PER_MINUTE", 300)

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["medsum_site.api.guards.TokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["medsum_site.api.guards.HasPermission"],
    "DEFAULT_THROTTLE_CLASSES": ["medsum_site.api.guards.TokenRate"],
    "DEFAULT_PARSER_CLASSES": ["medsum_site.api.parsers.JsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "medsum_site.api.errors.answer_error",
    "URL_FORMAT_OVERRIDE": None,
}

SPECTACULAR_SETTINGS = {
    "TITLE": "MedSum API",
    "VERSION": "1",
    "DESCRIPTION": "Send `Authorization: Bearer TOKEN`. A token has the roles of its account.",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "POSTPROCESSING_HOOKS": [],  # Each list of choices stays beside its field.
}
