import { runHook } from "../../integrations/plain/answer";
import type { Invocation } from "../verb";

export async function hook({ operands, flags, env }: Invocation<{ repo?: boolean }>): Promise<number> {
  await runHook({ event: operands[0], repo: flags.repo, env });
  return 0;
}
