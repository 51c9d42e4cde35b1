import { canGoOn, needsPerson, readyItems } from "../../backlog/review-order";
import { listSome, plural } from "../../goal/text";
import type { BoardSource } from "../board-source";
import { Choice, type ChoiceOptions } from "../dialogs/choice";
import type { LayerHost } from "../layer";

type Way = "go-on" | "merge" | "squash" | "pull-request" | "stay";

/** Offers what can be done with the backlog as a whole. Resolves with the chosen work, if any. */
export async function chooseEnding(host: LayerHost, source: BoardSource): Promise<(() => Promise<string>) | undefined> {
  const { view } = source;
  const landed = view.items.filter(({ commit }) => commit !== null).length;
  const ready = readyItems(view).map(({ key }) => key);
  const waiting = view.items.filter(needsPerson).map(({ key }) => key);
  const goOn =
    ready.length > 0
      ? `Go on with ${ready.length === 1 ? "item" : "items"} ${listSome(ready)}`
      : "Go on: have the whole audited";
  const forLanded: ChoiceOptions<Way>["choices"] = [
    {
      value: "merge",
      label: `Merge ${plural(landed, "item")} into your branch`,
      description: "They are retested there first. Your uncommitted work is kept.",
    },
    ...(landed > 1 ? [{ value: "squash" as const, label: "Merge them as one commit" }] : []),
    { value: "pull-request", label: "Open a pull request", description: `This pushes ${view.branch}.` },
  ];
  const way = await ask<Way>(host, {
    title: "What next?",
    text: [view.audit?.text, view.reason, waiting.length > 0 && `Still waiting for you: ${listSome(waiting)}.`]
      .filter(Boolean)
      .join("\n"),
    choices: [
      ...(canGoOn(view) ? [{ value: "go-on" as const, label: goOn, description: "This spends credits." }] : []),
      ...(landed > 0 ? forLanded : []),
      { value: "stay", label: "Not now" },
    ],
  });
  if (way === "merge" || way === "squash") return () => merge(host, source, way === "squash");
  if (way === "pull-request") return () => source.openPullRequest();
  if (way === "go-on") source.goOn();
  return undefined;
}

async function merge(host: LayerHost, source: BoardSource, squash: boolean): Promise<string> {
  const { text, agentCanHelp } = await source.merge(squash);
  if (!agentCanHelp) return text;
  // Its last line names the command for what is offered here.
  const why = text.replace(/\n.*$/, "");
  const handsOver = await ask(host, {
    title: "It cannot be merged as it is",
    text: why,
    choices: [
      { value: true, label: "Have the agent mend that, as one more item", description: "This spends credits." },
      { value: false, label: "Not now" },
    ],
  });
  return handsOver ? source.handOverMerge() : why;
}

function ask<Value>(host: LayerHost, options: ChoiceOptions<Value>): Promise<Value | null> {
  const choice = new Choice(host, options);
  host.open(choice);
  return choice.result;
}
