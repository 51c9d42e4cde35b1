import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, extname } from "node:path";
import { dump } from "js-yaml";
import { oneLine, plainText } from "../../goal/text";
import type { ListItem } from "../lists/list";

export const PLAN_FILE = "plan.md";

/** What the person asked for. */
export interface Request {
  objective: string;
  requirements: string[];
}

export interface Plan extends Request {
  items: ListItem[];
  assumptions: string[];
}

/** The plan as a list that `backlog run` reads and the person can edit. */
export function renderPlan({ objective, requirements, items, assumptions }: Plan): string {
  const places = new Map(items.map(({ key }, at) => [key, at + 1]));
  const bullet = (text: string): string => `- ${oneLine(text)}`;
  const entries = items.map(({ title, details, requirements, tasks, checks, after }) => {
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
  const assumed = assumptions.length === 0 ? [] : ["## Assumptions", assumptions.map(bullet).join("\n")];
  const matter = dump({ objective, ...(requirements.length > 0 && { requirements }) }, { lineWidth: -1 });
  const parts = [`---\n${matter}---`, entries.join("\n"), ...assumed];
  return `${plainText(parts.join("\n\n"))}\n`;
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
export function writePlan(plan: Plan, path: string): string {
  const free = freePath(path);
  mkdirSync(dirname(free), { recursive: true });
  writeFileSync(free, renderPlan(plan), { flag: "wx" });
  return free;
}
