from tests.integration.workbench.ward import engine, submit  # noqa: F401
