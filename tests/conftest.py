import pytest
from django.test import Client

from core import caching
from core.models import User
from core.roles import Role
from tests.support import PASSWORD

pytest_plugins = ["tests.audit_guard"]


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Files that start real processes go first, or one worker would end on them alone."""
    slow = {item.path for item in items if item.get_closest_marker("processes")}
    items.sort(key=lambda item: item.path not in slow)


@pytest.fixture(autouse=True)
def _fresh_caches():
    """Ids repeat after a rollback, so nothing cached by id may outlive a test."""
    caching.clear_all()


@pytest.fixture
def make_user(db):
    def make(username, *roles):
        return User.objects.create_user(username, password=PASSWORD, roles=list(roles))

    return make


@pytest.fixture
def resident(make_user):
    return make_user("resident", Role.RESIDENT)


@pytest.fixture
def visiting_staff(make_user):
    return make_user("staff", Role.VISITING_STAFF)


@pytest.fixture
def clinician(make_user):
    return make_user("clinician", Role.CLINICIAN)


@pytest.fixture
def admin(make_user):
    return make_user("admin", Role.ADMIN)


@pytest.fixture
def client_for():
    def sign_in(user):
        client = Client()
        client.force_login(user, "django.contrib.auth.backends.ModelBackend")
        return client

    return sign_in


@pytest.fixture(scope="session")
def small_model(tmp_path_factory):
    """The folder of a model trained on a sample of the starter pack."""
    from terminology.starter import starter_tagger
    from translation.catalogue.building import starter_text
    from translation.smt.training import train_model

    folder = tmp_path_factory.mktemp("small-model")
    pairs = starter_text()
    train_model(pairs[:: len(pairs) // 600], starter_tagger(), folder)
    return folder


@pytest.fixture
def drafting_model(db, small_model):
    """The starter's terms in the database, and the small model live."""
    from terminology.services import load_starter_terms
    from translation.catalogue.versions import add_version, make_live

    load_starter_terms()
    version = add_version(folder=small_model, origin="starter", details={}, user=None)
    make_live(version=version, user=None)
    return version
