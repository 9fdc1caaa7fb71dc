"""The engines other than the built-in one."""

from medsum_site.settings import env

MEDSUM_MOSES_BIN = env.text("MEDSUM_MOSES_BIN")
# A hospital's own model, trained on plain text. Without it Moses runs MedSum's live model.
MEDSUM_MOSES_INI = env.text("MEDSUM_MOSES_INI")
MEDSUM_MOSES_SECONDS = env.number("MEDSUM_MOSES_SECONDS", 30)
MEDSUM_MOSES_LOAD_SECONDS = env.number("MEDSUM_MOSES_LOAD_SECONDS", 600)

MEDSUM_LLM_URL = env.text("MEDSUM_LLM_URL")
MEDSUM_LLM_MODEL = env.text("MEDSUM_LLM_MODEL")
MEDSUM_LLM_KEY = env.text("MEDSUM_LLM_KEY")
MEDSUM_LLM_SECONDS = env.number("MEDSUM_LLM_SECONDS", 30)
MEDSUM_LLM_LOAD_SECONDS = env.number("MEDSUM_LLM_LOAD_SECONDS", 600)
MEDSUM_LLM_CONCURRENCY = env.number("MEDSUM_LLM_CONCURRENCY", 1)
MEDSUM_LLM_ALLOW_OFFSITE = env.flag("MEDSUM_LLM_ALLOW_OFFSITE")

# Takes the place of whatever `medsum get_model` has got.
MEDSUM_NEURAL_MODEL = env.text("MEDSUM_NEURAL_MODEL")
MEDSUM_NEURAL_SECONDS = env.number("MEDSUM_NEURAL_SECONDS", 120)
MEDSUM_NEURAL_LOAD_SECONDS = env.number("MEDSUM_NEURAL_LOAD_SECONDS", 600)
