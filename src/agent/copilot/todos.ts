import { existsSync } from "node:fs";
import { copyFile, mkdtemp, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import type { Todo } from "../../goal/activity";
import { sessionFolder } from "./environment";

const STATUSES: readonly Todo["status"][] = ["pending", "in_progress", "done", "blocked"];
const TRIES = 4;
const RETRY_MS = 50;

/** Copilot's own todo list for a session, oldest first. It is empty if there is none or it cannot be read. */
export async function readTodos(env: NodeJS.ProcessEnv, sessionId: string): Promise<Todo[]> {
  const path = join(sessionFolder(env, sessionId), "session.db");
  for (let tries = 0; tries < TRIES && existsSync(path); tries++) {
    const todos = await readCopy(path).catch(() => undefined);
    if (todos !== undefined) return todos;
    await delay(RETRY_MS);
  }
  return [];
}

/** Reads a copy, because our SQLite would make a lock folder beside the file. Returns undefined if Copilot wrote meanwhile. */
async function readCopy(path: string): Promise<Todo[] | undefined> {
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

async function query(path: string): Promise<Todo[]> {
  const { default: sqlite } = await import("node-sqlite3-wasm");
  const database = new sqlite.Database(path, { readOnly: true });
  try {
    if (database.get("SELECT 1 FROM sqlite_master WHERE name = 'todos'") === null) return [];
    return database.all("SELECT id, title, status FROM todos ORDER BY rowid").map((row) => ({
      id: String(row.id),
      title: String(row.title),
      status: STATUSES.find((status) => status === row.status) ?? "pending",
    }));
  } finally {
    database.close();
  }
}
