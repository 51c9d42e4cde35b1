import type { Ecosystem } from "../ecosystem";
import { linesLike, tomlDependencies } from "../shared/dependencies";
import { copying } from "./copying";
import { COUNT_READERS } from "./counts";
import { discover } from "./discover";
import { MANIFESTS } from "./manifests";
import { reporter } from "./reporter";
import { syntax } from "./syntax";
import { testing } from "./testing";

export const python: Ecosystem = {
  name: "Python",
  ...testing,

  extensions: ["py"],
  syntax,
  testCases: [/(tests?|test[-_].*|.*_(test|tests|spec|unittest))\.py/],
  expectations: [/.*\.ambr(\.\w+)?/],
  runnerConfig: [
    /conftest\.py|\.?pytest\.(ini|toml)|tox\.(ini|toml)|noxfile\.py|(site|user)customize\.py|\.flake8|pylintrc/,
    /\.?(mypy\.ini|ruff\.toml)|pyrightconfig\.json|\.pre-commit-config\.yaml|\.(pylint|coverage)rc(\.toml)?/,
    // `python -m pytest` finds these before the real runner.
    /^(_?pytest|unittest|doctest|mypy|ruff|flake8)(\.py|\/__(init|main)__\.py)/,
  ],
  manifests: MANIFESTS,
  dependencyFiles: [
    { name: /pyproject\.toml|Pipfile/, read: tomlDependencies },
    { name: /.*requirements.*\.(txt|in)|constraints\.txt|environment\.ya?ml/, read: linesLike(/^\s*[^\s#]/) },
    { name: /setup\.(py|cfg)/, read: linesLike(/require|^\s*["']?[\w.-]+(\[.*\])? ?([<>=~!]=.*)?["']?,?\s*$/) },
  ],
  lockFiles: [/pylock\..*toml/],

  packageFolders: [".venv", "venv"],
  programFolders: [".venv/bin"],
  ...copying,
  reportFolders: ["htmlcov"],
  buildOutput: ["htmlcov"],
  caches: ["__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".tox", ".nox"],
  ignored: ({ usesGit }) => [".venv", "*.pyc", "*.egg-info/", ...(usesGit ? [] : ["venv/"])],

  // Python trusts cached bytecode when an edit kept the file's size and second.
  variables: { PYTHONDONTWRITEBYTECODE: "1" },

  linters: ["ruff", "flake8", "pylint", "pyflakes", "mypy", "pyright", "black", "isort"],

  reporter,
  countReaders: COUNT_READERS,
  failureHeadings: [/^(=+ (FAILURES|ERRORS) =+|(FAIL|ERROR): \w+ \()/],
  chatter: [/^(=+ test session starts|platform \w+ -- |(rootdir|configfile|plugins|cachedir|benchmark): )/],
  coverageRows: [/^(\S+\.py|TOTAL)( +\d+){2,4} +[\d.]+%/],

  discover,
};
