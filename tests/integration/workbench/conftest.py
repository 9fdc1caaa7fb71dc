from tests.integration.workbench.ward import colleague, draft, engine, submit, whole  # noqa: F401
