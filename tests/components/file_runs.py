"""Graphs of readers and writers, compiled once and launched with other settings in each test."""

import pytest
from harness import App


class Launcher:
    """Runs a compiled application. Its files are in `${here}`, the test's own folder."""

    def __init__(self, app, folder):
        self.app = app
        self.folder = folder

    def attempt(self, **settings):
        """`write__stream=True` sets `write.stream`."""
        words = [f"--set=here={self.folder}"]
        for name, value in settings.items():
            words.append(
                f"--set={name.replace('__', '.')}={str(value).lower() if type(value) is bool else value}"
            )
        return self.app.launch(*words)

    def run(self, **settings):
        done = self.attempt(**settings)
        assert done.returncode == 0, done.stderr
        return done

    def refuses(self, *words, **settings):
        done = self.attempt(**settings)
        assert done.returncode == 1, done.stderr
        assert not [word for word in words if word not in done.stderr], done.stderr

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())


def compiled(nodes, edges, prepare, **params):
    """Two fixtures: the application, and a Launcher. `prepare(folder)` writes the default inputs."""

    @pytest.fixture(scope="module")
    def built(tmp_path_factory):
        app = App(tmp_path_factory.mktemp("built"))
        prepare(app.folder)
        app.graph(nodes, edges, params={"here": ".", **params})
        app.cluster(1, 2)
        app.compile()
        return app

    @pytest.fixture
    def launcher(built, tmp_path):
        prepare(tmp_path)
        return Launcher(built, tmp_path)

    return built, launcher
