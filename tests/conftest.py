import pytest

pytest.register_assert_rewrite("harness", "hosts", "references")

from harness import App  # noqa: E402


@pytest.fixture
def app(tmp_path):
    return App(tmp_path)
