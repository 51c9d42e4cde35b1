import { existsSync } from "node:fs";
import { copyFile, mkdtemp, readFile, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import type { Todo } from "../../goal/activity";
import type { SessionPlan } from "../port";
import { sessionFolder } from "./environment";

type Step = SessionPlan["steps"][number];

const STATUSES: readonly Todo["status"][] = ["pending", "in_progress", "done", "blocked"];
const TRIES = 4;
const RETRY_MS = 50;

/** Copilot's own todo list for a session, oldest first. It is empty if there is none or it cannot be read. */
export async function readTodos(env: NodeJS.ProcessEnv, sessionId: string): Promise<Todo[]> {
  return (await readSteps(env, sessionId)).map(({ id, title, status }) => ({ id, title, status }));
}

/** What plan mode leaves: prose in a file, and the steps in the todo list. */
export async function readSessionPlan(env: NodeJS.ProcessEnv, sessionId: string): Promise<SessionPlan> {
  const text = await readFile(join(sessionFolder(env, sessionId), "plan.md"), "utf8").catch(() => "");
  return { text, steps: await readSteps(env, sessionId) };
}

async function readSteps(env: NodeJS.ProcessEnv, sessionId: string): Promise<Step[]> {
  const path = join(sessionFolder(env, sessionId), "session.db");
  for (let tries = 0; tries < TRIES && existsSync(path); tries++) {
    const todos = await readCopy(path).catch(() => undefined);
    if (todos !== undefined) return todos;
    await delay(RETRY_MS);
  }
  return [];
}

/** Reads a copy, because our SQLite would make a lock folder beside the file. Returns undefined if Copilot wrote meanwhile. */
async function readCopy(path: string): Promise<Step[] | undefined> {
  const folder = await mkdtemp(join(tmpdir(), "goal-shell-todos-"));
  try {
    const copy = join(folder, "session.db");
    const before = await stat(path);
    await copyFile(path, copy);
    return (await stat(path)).mtimeMs === before.mtimeMs ? await query(copy) : undefined;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function query(path: string): Promise<Step[]> {
  const { default: sqlite } = await import("node-sqlite3-wasm");
  const database = new sqlite.Database(path, { readOnly: true });
  try {
    const rowsOf = (table: string): Record<string, unknown>[] =>
      database.get("SELECT 1 FROM sqlite_master WHERE name = ?", table) === null
        ? []
        : database.all(`SELECT * FROM ${table} ORDER BY rowid`);
    const links = rowsOf("todo_deps");
    return rowsOf("todos").map((row) => ({
      id: String(row.id),
      title: String(row.title),
      description: String(row.description ?? ""),
      after: links.filter((link) => link.todo_id === row.id).map((link) => String(link.depends_on)),
      status: STATUSES.find((status) => status === row.status) ?? "pending",
    }));
  } finally {
    database.close();
  }
}
