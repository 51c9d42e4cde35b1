import remarks from "../../config/prompts/remarks.json";
import { plainText } from "../goal/text";

/** Fills `{{name}}` slots in one go, so that a value is never read as a template. A line that ends up empty goes. */
export function fill(template: string, values: Readonly<Record<string, string | number>>): string {
  return template
    .split(/\r?\n/)
    .map((line) => line.replace(/\{\{(\w+)\}\}/g, (_slot, name: string) => String(values[name] ?? "")))
    .filter((line) => line !== "")
    .join("\n");
}

/** One of the short fixed things that we say to the agent. */
export function remark(name: keyof typeof remarks, values: Readonly<Record<string, string | number>> = {}): string {
  return fill(remarks[name], values);
}

/** Marks text as data. The text cannot close its own fence. */
export function fenced(tag: string, text: string): string {
  const body = plainText(text)
    .replaceAll(new RegExp(`</(?=${tag})`, "gi"), "<\\/")
    .trimEnd();
  return body.includes("\n") ? `<${tag}>\n${body}\n</${tag}>` : `<${tag}>${body}</${tag}>`;
}
