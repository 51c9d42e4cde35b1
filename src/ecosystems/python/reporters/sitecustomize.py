"""Every Python of a check loads this file through PYTHONPATH. It listens to pytest and unittest once they load."""

import os
import sys

HERE = os.path.dirname(os.path.abspath(__file__))
REPORTERS = {"_pytest.config": "pytest_reporter", "unittest.runner": "unittest_reporter"}


def load(name):
    """Runs one of our files without putting it on the path of the person's program."""
    path = os.path.join(HERE, name + ".py")
    scope = {"__name__": "goal_shell_" + name}
    with open(path) as source:
        exec(compile(source.read(), path, "exec"), scope)
    return scope


class RunnerFinder:
    """Finds a runner's module in the usual way, and lets its reporter see it once it has loaded."""

    def __init__(self):
        self.recorder = load("record")["Recorder"]()

    def find_spec(self, name, path, target=None):
        reporter = REPORTERS.pop(name, None)
        if reporter is None:
            return None
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(name, path)
        if spec is not None:
            run = spec.loader.exec_module

            def run_and_watch(module):
                run(module)
                if module.__name__ == name:
                    load(reporter)["watch"](module, self.recorder)

            spec.loader.exec_module = run_and_watch
        return spec


sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != HERE]
if os.environ.get("GOAL_SHELL_RESULTS") and sys.version_info >= (3, 6):
    sys.meta_path.insert(0, RunnerFinder())

# This file hides any other of its name, which must still run.
ours = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError:
    sys.modules["sitecustomize"] = ours
