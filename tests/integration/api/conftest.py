import pytest
from django.test import Client

from medsum_site.api.tokens import issue_token
from tests.integration.workbench.ward import draft, engine, submit  # noqa: F401


class Caller:
    def __init__(self, account):
        self.key = issue_token(account=account, name="test", user=None)
        self.client = Client(headers={"Authorization": f"Bearer {self.key}"})

    def get(self, path, **query):
        return self.client.get(f"/api/v1/{path}", query)

    def post(self, path, body=None, content_type="application/json", **headers):
        return self.client.post(f"/api/v1/{path}", body or {}, content_type, headers=headers)


@pytest.fixture
def api():
    return Caller
