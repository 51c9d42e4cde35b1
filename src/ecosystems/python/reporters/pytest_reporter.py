import os


def watch(module, recorder):
    """Registers a plugin with the first pytest of this process. A later one is run by a test."""
    get_config = module.get_config

    def get_first_config(*args, **kwargs):
        module.get_config = get_config
        config = get_config(*args, **kwargs)
        keep_going = os.environ.pop("GOAL_SHELL_KEEP_GOING", None)
        if recorder.claim("pytest"):
            config.pluginmanager.register(Plugin(recorder, keep_going), "goal-shell")
        return config

    module.get_config = get_first_config


class Plugin:
    def __init__(self, recorder, keep_going):
        self.recorder, self.keep_going = recorder, keep_going
        self.endings = {}

    def pytest_configure(self, config):
        self.root = str(getattr(config, "rootpath", None) or config.rootdir)
        if self.keep_going:
            config.option.continue_on_collection_errors = True

    def pytest_collectreport(self, report):
        if not report.passed:
            self.record(report.nodeid, "error" if report.failed else "skip")

    def pytest_runtest_logreport(self, report):
        """A test has a report for its set-up, its body, each subtest and its teardown. The first failure decides."""
        known = self.endings.get(report.nodeid, ("pass",))
        if report.outcome == "rerun":
            known = ("pass",)
        elif known[0] in ("fail", "error"):
            pass
        elif report.failed:
            known = ("fail", is_assertion(report)) if report.when == "call" else ("error",)
        elif report.skipped and not hasattr(report, "context"):
            known = ("skip",)
        self.endings[report.nodeid] = known
        if report.when == "teardown":
            self.record(report.nodeid, *self.endings.pop(report.nodeid))

    def pytest_sessionfinish(self):
        for nodeid, ending in self.endings.items():
            if ending[0] != "pass":
                self.record(nodeid, *ending)

    def record(self, nodeid, status, assertion=None):
        place, bracket, parameters = nodeid.partition("[") if "::" in nodeid.partition("[")[0] else (nodeid, "", "")
        file, *titles = place.split("::")
        if titles:
            titles[-1] += bracket + parameters
        self.recorder.record(titles, os.path.join(self.root, file), status, assertion)


def is_assertion(report):
    message = getattr(getattr(report.longrepr, "reprcrash", None), "message", None)
    return None if message is None else message.startswith(("assert", "AssertionError", "Failed"))
