// All that a build stored in a sandbox, as one JSON file that can be unpacked into any other sandbox.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { backlogId } from "../../src/backlog/paths";
import { ANSWER_PROJECT } from "../support/goals";
import { createSandbox, type Sandbox } from "../support/sandbox";

export interface StoredState {
  /** By path from the sandbox's root: text, bytes as base64, or null for a folder. */
  files: Record<string, string | { base64: string } | null>;
  /** By command line: what the build that stored them answered. */
  answers: Record<string, { ok: boolean }>;
}

/** Ours, without the copied bundle. Copilot's own sessions and the project's repo are not goal-shell's to keep. */
const KEPT =
  /^(?:state\/|project\/(?!\.git(?:\/|$))|copilot\/(?:goal-shell\/(?!runtime-)|hooks|skills|agents|mcp-config))/;

/** A backlog's work lies on a branch, so its state includes the repo. */
const REPO = /^project\/\.git(?:\/|$)/;

/** The record of an install holds hashes of files that name the root, so they are placeholders too. */
const hashOf = (content: Buffer) => createHash("sha256").update(content).digest("hex").slice(0, 16);
const INSTALL_RECORD = "copilot/goal-shell/install.json";
const OWNERS_SOCKET = /[^"]*\/goal-shell-\d+\/[^"/]+\/s(?=")/g;

export const withPlaceholders = (text: string, { root, env }: Sandbox) =>
  text
    .replaceAll(root, "@ROOT@")
    .replaceAll(env.HOME, "@ROOT@/home")
    .replaceAll(process.execPath, "@NODE@")
    .replace(OWNERS_SOCKET, "@ROOT@/socket");

/** A backlog's id holds a hash of its folder. */
const nightOf = ({ dir }: Sandbox) => backlogId(dir, "goals/night");

const filledIn = (text: string, sandbox: Sandbox) =>
  text
    .replaceAll("@ROOT@", sandbox.root)
    .replaceAll("@BACKLOG@", nightOf(sandbox))
    .replaceAll("@NODE@", process.execPath);

export function pack(sandbox: Sandbox, answers: StoredState["answers"], { withRepo = false } = {}) {
  const files: StoredState["files"] = {};
  for (const name of readdirSync(sandbox.root, { recursive: true }).map(String).sort()) {
    if (name.endsWith(".sample") || !(KEPT.test(name) || (withRepo && REPO.test(name)))) continue;
    const path = join(sandbox.root, name);
    const bytes = statSync(path).isFile() ? readFileSync(path) : undefined;
    const isText = bytes !== undefined && !bytes.includes(0) && Buffer.from(bytes.toString()).equals(bytes);
    files[name] = bytes === undefined ? null : isText ? bytes.toString() : { base64: bytes.toString("base64") };
  }
  const record = files[INSTALL_RECORD];
  if (typeof record === "string") {
    files[INSTALL_RECORD] = Object.entries(JSON.parse(record).written).reduce(
      (text, [path, hash]) => text.replace(`"${hash}"`, `"@HASH ${path}@"`),
      record,
    );
  }
  const text = JSON.stringify({ files, answers }, null, 1).replaceAll(nightOf(sandbox), "@BACKLOG@");
  return `${withPlaceholders(text, sandbox)}\n`;
}

/** A new sandbox that holds a stored state. */
export function unpack(file: string | URL) {
  const sandbox = createSandbox(ANSWER_PROJECT);
  const { files, answers }: StoredState = JSON.parse(filledIn(readFileSync(file, "utf8"), sandbox));
  if ("project/.git" in files) rmSync(join(sandbox.dir, ".git"), { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    const path = join(sandbox.root, name);
    mkdirSync(content === null ? path : dirname(path), { recursive: true, mode: 0o700 });
    if (content === null) continue;
    writeFileSync(path, typeof content === "string" ? content : Buffer.from(content.base64, "base64"), { mode: 0o600 });
  }
  const record = files[INSTALL_RECORD];
  if (typeof record === "string") {
    const text = record.replace(/@HASH (.+?)@"/g, (_, path) => `${hashOf(readFileSync(path))}"`);
    writeFileSync(join(sandbox.root, INSTALL_RECORD), text);
  }
  return { sandbox, files, answers };
}
