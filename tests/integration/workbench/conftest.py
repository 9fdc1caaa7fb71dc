from tests.integration.workbench.ward import colleague, draft, engine, submit  # noqa: F401
