import { UsageError } from "./errors";
import type { Settings } from "./settings";

/** `--serve` and `--serve-url` go together. Clearing the first clears both. */
export function withWholeApp(settings: Settings, before?: Settings): Settings {
  const { serve, serveUrl } = settings;
  if (!serve && before?.serve) return { ...settings, serveUrl: null };
  if (serve && !serveUrl)
    throw new UsageError("--serve needs a --serve-url as well: an address that answers once the app is up.");
  if (serveUrl && !serve) throw new UsageError("--serve-url needs a --serve as well: the command that starts the app.");
  return settings;
}
