import { resolve } from "node:path";
import { version } from "../../package.json";
import { didYouMean } from "../config/nearest";
import { learnSecretsAround } from "../config/secret-sources";
import { UsageError } from "../goal/errors";
import { oneLine } from "../goal/text";
import { pinHome } from "../store/custom-home";
import { Interrupted } from "./interruptible";
import { settleKilledMerges } from "./killed-merges";
import { EXIT_CODES, print, printFailure } from "./output";
import { parse } from "./parse";
import { chosenByVariables, READY } from "./predecessor";
import type { Invocation, Verb } from "./verb";
import { VERBS } from "./verb-table";

export async function goalctl(argv: readonly string[], env: NodeJS.ProcessEnv = process.env): Promise<number> {
  const json = argv.slice(0, argv.includes("--") ? argv.indexOf("--") : undefined).includes("--json");
  const at = argv.findIndex((word) => word !== "--json");
  const name = argv[at] ?? "--help";
  const words = argv.filter((_, index) => index !== at);
  const verb = VERBS.find((row) => row.name === name);
  try {
    pinHome(env);
    if (verb === undefined) return await answerWithoutVerb(name, words, json);
    const invocation = await parse(verb, words, env);
    if (invocation === undefined) return await showHelp(verb, json);
    learnSecretsAround(resolve((invocation.flags as { cwd?: string }).cwd || chosenByVariables(env).cwd || "."), env);
    if (verb.name === "run" || verb.group === "Report" || verb.group === "Decide") {
      (await import("./outdated-install")).warnOfOutdatedInstall(env);
    }
    await settleKilledMerges(env);
    return await (await verb.load())(invocation as Invocation<never>);
  } catch (error) {
    const exitCode = printFailure(error, json);
    if (error instanceof Interrupted) return EXIT_CODES.interrupted;
    return verb?.inherited ? EXIT_CODES.error : exitCode;
  }
}

async function answerWithoutVerb(word: string, rest: readonly string[], json: boolean): Promise<number> {
  if (word === "--self-test") return say(json, READY);
  if (word === "--version" || word === "-V") return say(json, version);
  if (["--help", "-h", "help"].includes(word))
    return showHelp(
      VERBS.find(({ name }) => rest.includes(name)),
      json,
    );
  const names = VERBS.map(({ name }) => name);
  const hint = word.startsWith("-") ? " The command comes first, before any flag." : didYouMean(word, names);
  throw new UsageError(`"${oneLine(word, 60)}" is not a goalctl command.${hint} \`goalctl --help\` lists them.`);
}

async function showHelp(verb: Verb | undefined, json: boolean): Promise<number> {
  // Only help needs commander, so no other command pays for loading it.
  const { overview, verbHelp } = await import("./help");
  return say(json, verb === undefined ? overview(VERBS) : verbHelp(verb));
}

function say(json: boolean, text: string): number {
  print(json, { ok: true, text }, text);
  return 0;
}
