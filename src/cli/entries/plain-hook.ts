// Installed hooks run this as `hook EVENT`. It does what `goalctl hook` does, without loading the rest of goalctl.
import { runHook } from "../../integrations/plain/answer";

const [event, ...flags] = process.argv.slice(3);
void runHook({ event, noNotices: flags.includes("--no-notices"), repo: flags.includes("--repo"), env: process.env });
