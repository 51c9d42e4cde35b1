import { UsageError } from "../../goal/errors";
import { oneLine } from "../../goal/text";
import { posixWord } from "../../process/quoting";
import { GOAL_FLAG_ROWS } from "../help";
import { print } from "../output";
import { COMMON_FLAGS, type Flag, type Invocation, type Verb } from "../verb";

/** Completion lists each alias of a flag as a flag of its own. */
interface Row extends Pick<Verb, "name" | "summary"> {
  words: readonly string[];
  flags: (Flag & { name: string })[];
}

const HELP: Flag = { names: ["--help"], description: "Show help" };
const TOP_FLAGS = ["--help", "--version", "--self-test"];
const SCRIPTS = new Map([
  ["bash", bash],
  ["zsh", zsh],
  ["fish", fish],
]);

export function completion({ operands: [shell = ""], json }: Invocation, verbs: readonly Verb[]): number {
  const script = SCRIPTS.get(shell)?.(verbs.map(rowOf));
  if (script === undefined)
    throw new UsageError(`There is no completion for "${oneLine(shell, 40)}"; expected bash, zsh or fish.`);
  print(json, { ok: true, shell, script }, script);
  return 0;
}

function rowOf({ name, summary, words = [], flags = [], goalFlags }: Verb): Row {
  const all = [...flags, ...(goalFlags ? GOAL_FLAG_ROWS : []), ...COMMON_FLAGS, HELP];
  const settings = name === "set" ? ["objective", ...GOAL_FLAG_ROWS.map(({ names }) => `${names[0]}`.slice(2))] : [];
  return {
    name,
    summary,
    words: [...words, ...settings],
    flags: all.flatMap((flag) => flag.names.map((alias) => ({ ...flag, name: alias }))),
  };
}

/** The script must work in bash 3.2, which macOS ships, and without bash-completion's functions. */
function bash(rows: Row[]): string {
  const offer = (words: readonly string[]): string =>
    `COMPREPLY=($(compgen -W ${posixWord(words.join(" "))} -- "$word"))`;
  const offerFor = ({ choices, value }: Flag): string =>
    choices ? offer(choices) : value === "PATH" ? "_goalctl_paths -f" : value === "DIR" ? "_goalctl_paths -d" : ":";
  const branch = ({ name, flags, words }: Row): string[] => {
    const valued = flags.filter(({ value }) => value !== undefined);
    const namesFor = (action: string): string[] =>
      valued.filter((flag) => offerFor(flag) === action).map((flag) => flag.name);
    return [
      `    ${name})`,
      '      case "$previous" in',
      ...[...new Set(valued.map(offerFor))].map(
        (action) => `        ${namesFor(action).join("|")}) ${action}; return ;;`,
      ),
      "      esac",
      ...(words.length > 0
        ? [`      if [[ $COMP_CWORD -eq 2 && $word != -* ]]; then ${offer(words)}; return; fi`]
        : []),
      `      ${offer(flags.map((flag) => flag.name))} ;;`,
    ];
  };
  return `_goalctl_paths() {
  local IFS=$'\\n'
  compopt -o filenames 2>/dev/null
  COMPREPLY=($(compgen "$1" -- "$word"))
}

_goalctl() {
  local word=\${COMP_WORDS[COMP_CWORD]} previous=\${COMP_WORDS[COMP_CWORD-1]}
  COMPREPLY=()
  if [[ $COMP_CWORD -eq 1 ]]; then ${offer([...rows.map(({ name }) => name), ...TOP_FLAGS])}; return; fi
  if [[ $word == = ]]; then word=; elif [[ $previous == = ]]; then previous=\${COMP_WORDS[COMP_CWORD-2]}; fi
  case "\${COMP_WORDS[1]}" in
${rows.flatMap(branch).join("\n")}
  esac
}

complete -F _goalctl goalctl`;
}

function zsh(rows: Row[]): string {
  const offerFor = ({ choices, value }: Flag): string =>
    choices ? `(${choices.join(" ")})` : value === "PATH" ? "_files" : value === "DIR" ? "_files -/" : " ";
  const spec = (flag: Row["flags"][number]): string => {
    const about = `[${flag.description.replace(/[[\]\\]/g, "\\$&")}]`;
    const rest = flag.value === undefined ? about : `=${about}:${flag.value}:${offerFor(flag)}`;
    return posixWord(`${flag.repeatable ? "*" : ""}${flag.name}${rest}`);
  };
  const branch = ({ name, flags, words }: Row): string => {
    const operands = [...(words.length > 0 ? [posixWord(`1:name:(${words.join(" ")})`)] : []), "'*: :()'"];
    return `    ${name})\n      _arguments -S \\\n        ${[...flags.map(spec), ...operands].join(" \\\n        ")} ;;`;
  };
  return `#compdef goalctl

_goalctl() {
  if (( CURRENT == 2 )); then
    local -a verbs=(
      ${rows.map(({ name, summary }) => posixWord(`${name}:${summary}`)).join("\n      ")}
    )
    if [[ $PREFIX == -* ]]; then compadd -- ${TOP_FLAGS.join(" ")}; else _describe verb verbs; fi
    return
  fi
  shift words
  (( CURRENT-- ))
  case $words[1] in
${rows.map(branch).join("\n")}
  esac
}

if [[ $funcstack[1] == _goalctl ]]; then _goalctl "$@"; else compdef _goalctl goalctl; fi`;
}

function fish(rows: Row[]): string {
  const quoted = (text: string): string => `'${text.replace(/['\\]/g, "\\$&")}'`;
  const offerFor = ({ choices, value }: Flag): string => {
    if (value === undefined) return "";
    if (choices) return ` -x -a ${quoted(choices.join(" "))}`;
    return value === "PATH" ? " -r -F" : value === "DIR" ? " -x -a '(__fish_complete_directories)'" : " -x";
  };
  const lines = rows.flatMap(({ name, summary, words, flags }) => [
    `-n __fish_use_subcommand -a ${name} -d ${quoted(summary)}`,
    ...(words.length > 0
      ? [`-n '__goalctl_verb ${name}; and __fish_is_nth_token 2' -a ${quoted(words.join(" "))}`]
      : []),
    ...flags.map(
      (flag) =>
        `-n '__goalctl_verb ${name}' ${flag.name.replace(/^--/, "-l ").replace(/^-(\w)$/, "-s $1")}${offerFor(flag)} -d ${quoted(flag.description)}`,
    ),
  ]);
  const top = TOP_FLAGS.map((flag) => `-n __fish_use_subcommand -l ${flag.slice(2)}`);
  return `function __goalctl_verb
  set -l words (commandline -opc)
  test "$words[2]" = $argv[1]
end

${["-f", ...top, ...lines].map((line) => `complete -c goalctl ${line}`).join("\n")}`;
}
