import { localEngine } from "../../integrations/requests/dispatch";
import { receiptOf } from "../../proof/receipt";
import { renderReceipt } from "../../proof/receipt-text";
import { stateHome } from "../../store/home";
import { goalToRead, type WhichFlags } from "../caller";
import { print } from "../output";
import type { Invocation } from "../verb";

export async function receipt({
  flags,
  json,
  env,
}: Pick<Invocation<WhichFlags>, "flags" | "json" | "env">): Promise<number> {
  const { record, project } = await localEngine(stateHome(env), goalToRead(flags, env).id, env);
  const goal = record.view();
  const changes =
    goal.baseline === null || goal.snapshot === null ? [] : await project.changes(goal.baseline, goal.snapshot);
  print(json, { ok: true, receipt: receiptOf(goal, changes) }, renderReceipt(goal, changes).trimEnd());
  return 0;
}
