import os
import re
import sys

ENDINGS = {
    "addSuccess": ("pass",),
    "addSkip": ("skip",),
    "addExpectedFailure": ("skip",),
    "addFailure": ("fail", True),
    "addUnexpectedSuccess": ("fail", True),
}
HOOKS = ("setUp", "tearDown", "asyncSetUp", "asyncTearDown", "_callCleanup")


def watch(module, recorder):
    """Listens to the result of each text runner, but for one that a test starts."""
    make_result = module.TextTestRunner._makeResult
    running = []

    def make_watched_result(runner):
        result = make_result(runner)
        if not running and recorder.claim("unittest"):
            listen(result, recorder, running)
        return result

    module.TextTestRunner._makeResult = make_watched_result


def listen(result, recorder, running):
    def before(method, listener):
        original = getattr(result, method)

        def call(*args, **kwargs):
            try:
                listener(*args)
            except Exception:
                pass
            return original(*args, **kwargs)

        setattr(result, method, call)

    def note(test, *ending):
        # A failed `setUpClass` is reported outside any test. A skipped subtest does not skip its test.
        if not running:
            recorder.record(*place_of(test), *ending)
        elif ending[0] != "skip" or not hasattr(test, "test_case"):
            running.append(ending)

    def stop(test):
        endings = running[1:] or [("pass",)]
        del running[:]
        recorder.record(*place_of(test), *next((e for e in endings if e[0] in ("fail", "error")), endings[0]))

    for method, ending in ENDINGS.items():
        before(method, lambda test, *_, ending=ending: note(test, *ending))
    before("addError", lambda test, error: note(test, *ending_of(test, error)))
    before("addSubTest", lambda test, _, error: error and note(test, *ending_of(test, error)))
    before("startTest", running.append)
    before("stopTest", stop)


def ending_of(test, error):
    import traceback

    in_hook = any(frame.f_code.co_name in HOOKS for frame, _ in traceback.walk_tb(error[2]))
    if in_hook or type(test).__name__ in ("_FailedTest", "_ErrorHolder"):
        return ("error",)
    return ("fail", issubclass(error[0], AssertionError))


def place_of(test):
    """The titles of a test, and its file."""
    kind = type(test)
    if kind.__module__ == "unittest.loader":
        return [], find_file(test._testMethodName)
    if kind.__name__ == "_ErrorHolder":
        hook, owner = re.match(r"(\w+) \((.*)\)", test.id()).groups()
        module, _, name = (owner, "", "") if hook.endswith("Module") else owner.rpartition(".")
        return [name, hook] if name else [hook], find_file(module)
    if kind.__module__ == "doctest":
        return [test.id()], test._dt_test.filename or ""
    return [kind.__qualname__, test._testMethodName], find_file(kind.__module__)


def find_file(module):
    loaded = getattr(sys.modules.get(module), "__file__", None)
    paths = [os.path.join(entry, *module.split(".")) + ".py" for entry in sys.path]
    found = loaded or next(filter(os.path.exists, paths), None)
    return os.path.abspath(found) if found else ""
