// What an installed hook runs, as `hook EVENT`: goalctl's verb, without the time that loading goalctl takes.
import { runHook } from "../../integrations/plain/answer";

const [event, ...flags] = process.argv.slice(3);
await runHook({ event, noNotices: flags.includes("--no-notices"), repo: flags.includes("--repo"), env: process.env });
