import { existsSync, mkdirSync } from "node:fs";
import { basename, dirname, extname } from "node:path";
import { dump } from "js-yaml";
import { GoalError } from "../../goal/errors";
import { oneLine, plainText } from "../../goal/text";
import { writeFiles } from "../../workspace/write-files";
import type { ListItem } from "../lists/list";

export const PLAN_FILE = "plan.md";

export interface Request {
  objective: string;
  requirements: string[];
}

export interface Plan extends Request {
  items: ListItem[];
  assumptions: string[];
  notes?: string;
}

/** The plan as a list that `backlog run` reads and the person can edit. */
export function renderPlan(plan: Plan, items: string[] = itemTexts(plan.items)): string {
  const { objective, requirements, assumptions, notes = "" } = plan;
  const matter = dump({ objective, ...(requirements.length > 0 && { requirements }) }, { lineWidth: -1 });
  const parts = [
    ...[`---\n${matter}---`, items.join("\n")],
    ...(assumptions.length === 0 ? [] : ["## Assumptions", assumptions.map(bullet).join("\n")]),
    ...(notes.trim() === "" ? [] : ["## Notes", quoted(notes)]),
  ];
  return `${plainText(parts.join("\n\n"))}\n`;
}

/** Each item in our Markdown form, where it is known by its place. */
export function itemTexts(items: ListItem[]): string[] {
  const places = new Map(items.map(({ key }, at) => [key, at + 1]));
  return items.map(({ title, details, requirements, tasks, checks, after }) => {
    const needed = after.flatMap((key) => places.get(key) ?? []);
    const under = [
      ...(details === "" ? [] : ["", ...details.split("\n"), ""]),
      ...requirements.map(bullet),
      ...tasks.map((text) => bullet(`[ ] ${text}`)),
      ...(needed.length > 0 ? [bullet(`after: ${needed.join(", ")}`)] : []),
      ...checks.map((command) => bullet(`check: ${command.includes("`") ? `\`\` ${command} \`\`` : `\`${command}\``}`)),
    ];
    return [bullet(`[ ] ${title}`), ...under.map((line) => `  ${line}`.trimEnd())].join("\n");
  });
}

/** As a quotation, text holds no heading and no item. */
export function quoted(text: string): string {
  return text.trim() === "" ? "" : plainText(text).trim().replace(/^/gm, "> ");
}

function bullet(text: string): string {
  return `- ${oneLine(text)}`;
}

/** `plan.md`, or else `plan-2.md` and so on. */
export function freePath(path: string): string {
  const ending = extname(path);
  let free = path;
  for (let number = 2; existsSync(free); number++)
    free = `${path.slice(0, path.length - ending.length)}-${number}${ending}`;
  return free;
}

/** Never writes over a file: if `path` has been taken meanwhile, the plan that was paid for goes beside it. Returns where. */
export function writePlan(plan: Plan, path: string, env: NodeJS.ProcessEnv): string {
  const free = freePath(path);
  mkdirSync(dirname(free), { recursive: true });
  writePlanText(free, renderPlan(plan), env);
  return free;
}

export function writePlanText(path: string, text: string, env: NodeJS.ProcessEnv): void {
  const { applied } = writeFiles(dirname(path), env, new Map([[basename(path), { content: Buffer.from(text) }]]));
  if (!applied) throw new GoalError(`Cannot write ${path}: something that is no file has its name.`);
}
