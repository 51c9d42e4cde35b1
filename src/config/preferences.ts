import * as z from "zod/mini";
import { readStored, writeStored } from "./stored-values";

/** The layout is remembered as the person last left it. A null width is chosen automatically. */
export interface Layout {
  width: number | null;
  hidden: boolean;
}

const AUTOMATIC: Readonly<Layout> = { width: null, hidden: false };
const layoutSchema = z.object({
  width: z.catch(z.nullable(z.int().check(z.positive())), AUTOMATIC.width),
  hidden: z.catch(z.boolean(), AUTOMATIC.hidden),
});

/** Falls back to the automatic layout if the saved one cannot be read. */
export async function loadLayout(env: NodeJS.ProcessEnv): Promise<Layout> {
  const { layout } = await readStored("preferences", env);
  return layoutSchema.safeParse(layout).data ?? { ...AUTOMATIC };
}

/** Resolves with whether the layout was saved, and never rejects. */
export function saveLayout(env: NodeJS.ProcessEnv, layout: Layout): Promise<boolean> {
  return writeStored("preferences", env, "layout", layout).then(
    () => true,
    () => false,
  );
}
