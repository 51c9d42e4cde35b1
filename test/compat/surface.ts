// What programs may rely on, as flat lists of facts. A later release keeps every fact, and may add others.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect } from "vitest";
import { version } from "../../package.json";

const RELEASES = fileURLToPath(new URL("fixtures/surface", import.meta.url));

export type Facts = Record<string, string[]>;

/** Fails on each fact that a release had and `facts` lacks. RECORD_SURFACE=1 first records this version's facts. */
export function expectOnlyAdditions(part: string, facts: Facts) {
  if (process.env.RECORD_SURFACE) record(part, facts);
  const releases = readdirSync(RELEASES).filter((release) =>
    readdirSync(join(RELEASES, release)).includes(`${part}.json`),
  );
  expect(releases, `releases that recorded their ${part}`).not.toEqual([]);
  const lost = releases.flatMap((release) => {
    const released: Facts = JSON.parse(readFileSync(join(RELEASES, release, `${part}.json`), "utf8"));
    return lostFacts(released, facts).map((fact) => `${release}: ${fact}`);
  });
  expect(lost, "what a release had, and this build lacks").toEqual([]);
}

export function lostFacts(released: Facts, current: Facts) {
  return Object.entries(released).flatMap(([subject, facts]) =>
    facts.filter((fact) => !current[subject]?.includes(fact)).map((fact) => `${subject}: ${fact}`),
  );
}

function record(part: string, facts: Facts) {
  const sorted = Object.entries(facts).map(([subject, list]) => [subject, [...new Set(list)].sort()]);
  mkdirSync(join(RELEASES, version), { recursive: true });
  const text = `${JSON.stringify(Object.fromEntries(sorted), null, 1)}\n`;
  // What a release had is never recorded over.
  writeFileSync(join(RELEASES, version, `${part}.json`), text, { flag: "wx" });
}

/** Each flag in a help text under each of its names, with whether it takes a value, repeats, or has choices. */
export function flagFacts(help: string) {
  const entries = help.replace(/\n {8,}/g, "  ").matchAll(/^ {2}(-[\w-]+(?:, -[\w-]+)*)( \S+)? +(.*)$/gm);
  return [...entries].flatMap(([, names, value, description]) => {
    const notes = /\(([^()]*)\)$/.exec(description.replace(/ +/g, " "))?.[1] ?? "";
    const aliases = /also (.*)/.exec(notes)?.[1].match(/--[\w-]+/g) ?? [];
    const listed = /[\w-]+(?:\|[\w-]+)+/.exec(value ?? "") ?? /^[\w-]+(?:, [\w-]+)+/.exec(notes);
    const choices = listed?.[0].split(/\||, /) ?? [];
    const traits = [value ? "takes a value" : "is a switch", ...choices.map((choice) => `accepts ${choice}`)];
    if (notes.includes("repeatable")) traits.push("repeats");
    return [...names.split(", "), ...aliases].flatMap((name) => traits.map((trait) => `${name} ${trait}`));
  });
}

/** The type at each path of a JSON value. `replace` may name a part, whose inside is then left out. */
export function shapeFacts(value, path = "$", replace = (_: object): string | undefined => undefined): string[] {
  if (value === null || typeof value !== "object") return [`${path}: ${value === null ? "null" : typeof value}`];
  if (Array.isArray(value))
    return [`${path}: array`, ...value.flatMap((item) => shapeFacts(item, `${path}[]`, replace))];
  const name = replace(value);
  if (name !== undefined) return [`${path}: ${name}`];
  const inside = Object.entries(value).flatMap(([key, item]) => shapeFacts(item, `${path}.${key}`, replace));
  return [`${path}: object`, ...inside];
}

/** What a JSON schema accepts. A property that becomes required loses its fact, as does a new required one. */
export function schemaFacts(schema, path = "$"): string[] {
  const { type = [], enum: values = [], properties, required = [], items, additionalProperties: others } = schema;
  return [
    ...[type].flat().map((name) => `${path}: ${name}`),
    ...[...values, ...("const" in schema ? [schema.const] : [])].map((value) => `${path} accepts ${value}`),
    ...(properties ? [`${path} requires ${required.toSorted().join(", ") || "nothing"}`] : []),
    ...Object.entries(properties ?? {}).flatMap(([key, inner]) => schemaFacts(inner, `${path}.${key}`)),
    ...[...(schema.anyOf ?? []), ...(schema.oneOf ?? [])].flatMap((inner) => schemaFacts(inner, path)),
    ...(items ? schemaFacts(items, `${path}[]`) : []),
    ...(others?.constructor === Object ? schemaFacts(others, `${path}.*`) : []),
  ];
}

/** Collects the exit codes and shapes of answers. A goal is in most of them, so its own shape is listed apart. */
export function answers() {
  const facts: Facts = {};
  const goals: string[][] = [];
  const setGoalAside = (value: object) => {
    if (!("completionStatus" in value && "id" in value)) return undefined;
    goals.push(shapeFacts(value));
    return "goal";
  };
  return {
    add(subject: string, answer, exitCode?: number) {
      const words = ["ok", "outcome", "action", "isError"].filter((key) => key in answer);
      facts[subject] = [
        ...(exitCode === undefined ? [] : [`exits ${exitCode}`]),
        ...words.map((key) => `$.${key} is ${answer[key]}`),
        ...["status", "completionStatus", "outcome", "basis"].flatMap((key) =>
          answer.goal?.[key] ? [`$.goal.${key} is ${answer.goal[key]}`] : [],
        ),
        ...shapeFacts(answer, "$", setGoalAside),
      ];
    },
    facts(): Facts {
      const always = goals[0].filter((fact) => goals.every((goal) => goal.includes(fact)));
      // A fact that moves from some goals to all of them is kept, so the second list holds the first too.
      return { ...facts, "every goal": always, "some goal": goals.flat() };
    },
  };
}
