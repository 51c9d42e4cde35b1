import type { Confiner } from "../../process/confinement/confiner";
import { findConfiner, howToGetConfinement } from "../../process/confinement/find-confiner";
import { type Check, infoCheck, passedCheck } from "./check";

const LABEL = "Confinement";
const NETWORKS: Record<Confiner["network"], string> = {
  private: "on a network of their own",
  loopback: "and reach neither this machine's services nor another machine",
  "closed-ports": "and cannot connect to the ports of services",
  unlimited: "and do not run if the checks use a service",
};

/** A machine that cannot confine still runs goals, so that is no fault. */
export async function checkConfinement(env: NodeJS.ProcessEnv): Promise<Check[]> {
  const confiner = await findConfiner(env);
  if (confiner !== undefined) {
    return [
      passedCheck(LABEL, `${confiner.name}: experiments write only to their copy, ${NETWORKS[confiner.network]}`),
    ];
  }
  const details =
    "Nothing can confine a command here, so new tests are not tried on old code, and no goal ends `tested`.";
  return [infoCheck(LABEL, details, `To get that, ${howToGetConfinement()}.`)];
}
