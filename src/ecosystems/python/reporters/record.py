import os
import time


class Recorder:
    """Writes the results of the first runner that starts in this process."""

    def __init__(self):
        self.path = os.path.join(os.environ["GOAL_SHELL_RESULTS"], "%d-%d.jsonl" % (time.time() * 1000, os.getpid()))
        self.owner = None
        # Tests may replace these with mocks.
        self.write, self.getpid = os.write, os.getpid

    def claim(self, runner):
        """Gives the person's environment back, so that a runner which a test starts reports nothing."""
        if self.owner is not None:
            return self.owner == runner
        if "GOAL_SHELL_RESULTS" not in os.environ:
            return False
        import json

        try:
            self.descriptor = os.open(self.path, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        except OSError:
            return False
        self.owner, self.pid, self.encode = runner, os.getpid(), json.JSONEncoder().encode
        os.environ.pop("GOAL_SHELL_RESULTS", None)
        for variable, added in json.loads(os.environ.pop("GOAL_SHELL_ADDED", "{}")).items():
            rest = os.environ.pop(variable, "").replace(added, "").replace(added[:-1], "")
            if rest:
                os.environ[variable] = rest
        return True

    def record(self, titles, file, status, assertion=None):
        result = {"name": " > ".join(titles) or "(file)", "file": file, "status": status}
        if status == "fail" and assertion is not None:
            result["assertion"] = assertion
        try:
            if self.getpid() == self.pid:
                self.write(self.descriptor, (self.encode(result) + "\n").encode())
        except OSError:
            pass
