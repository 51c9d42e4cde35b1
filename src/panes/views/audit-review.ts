import type { Key, ViewAction } from "../../config/keys";
import { spotsOf } from "../../goal/lines-words";
import { auditLabel } from "../../goal/proof-words";
import { isFinal } from "../../goal/records";
import type { CheckView, GoalView } from "../../goal/view";
import { overridden } from "../../goal/view-words";
import { Prompt, type PromptOptions } from "../dialogs/prompt";
import { BLANK, clip, heading, type Line, lineWidth, muted, spaces, span, spread, wrap } from "../draw/lines";
import { newScroll, type Page } from "../draw/page";
import { Layer } from "../layer";
import { auditReport } from "./audit-lines";
import { diffLines, linesMeter, MarkCursor } from "./diff-view";
import { Document, type Format, logLines } from "./document";
import { checkRow } from "./goal-section";
import { statusBadge } from "./marks";

const TABS = ["Audit", "Diff", "Since review", "Logs"] as const;
type Tab = (typeof TABS)[number];
type Question = Pick<PromptOptions, "title" | "question" | "verb">;

const APPROVE: Question = { title: "Approve", question: "What should the receipt say of it?", verb: "approve" };
const REJECT: Question = {
  title: "Reject",
  question: "What is still wrong? The agent gets this note and works on.",
  verb: "send",
};
const FOLLOW_UP: Question = { ...REJECT, title: "Nearly, but fix this" };
const KEEP_TESTS: Question = { ...REJECT, title: "Accept the changed tests, and reject the rest" };

/** Shows the audit with its evidence, the diff and the checks' logs. The person approves or rejects here. */
export class AuditReview extends Layer {
  readonly place = "side";
  private tab: Tab = "Audit";
  private readonly scrolls = { Audit: this.scroll, Diff: newScroll(), "Since review": newScroll(), Logs: newScroll() };
  private readonly documents = new Map<Tab, { version: string; document: Document }>();
  private readonly cursors = { Diff: new MarkCursor(), "Since review": new MarkCursor() };
  private checkIndex = 0;

  draw(width: number): Page {
    const { goal } = this.host;
    if (!goal) return { body: [] };
    const tabs = tabsOf(goal).flatMap((tab) => [
      span(` ${tab} `, this.tab === tab ? "accent" : "muted", {
        inverse: this.tab === tab,
        click: () => this.showTab(tab),
      }),
      spaces(1),
    ]);
    const undecided = !isFinal(goal.status);
    const overrides = undecided ? overridden(goal) : [];
    const warning = `Approving overrides: ${overrides.map(auditLabel).join(", ")}`;
    const hints = [
      ...(undecided ? [...this.hintFor("approve", "approve"), ...this.hintFor("reject", "reject")] : []),
      ...(goal.status === "complete" ? this.hintFor("reject", "follow up") : []),
      ...(undecided && hasChangedTests(goal) ? this.hintFor("keepTests", "reject, keep tests") : []),
      ...(spotsOf(goal.lines).length > 0 ? this.hintFor("nextMark", "next mark") : []),
      ...this.hintFor("diff", "diff"),
      ...(goal.reviewedSnapshot === null ? [] : this.hintFor("sinceReview", "since review")),
      ...this.hintFor("logs", this.tab === "Logs" && goal.checks.length > 1 ? "next log" : "logs"),
      ...(undecided ? this.hintFor("approveWithNote", "approve with note") : []),
      ...(width >= 76 ? [...this.hintFor("nextTab", "switch"), ...this.arrowsHint("scroll")] : []),
    ];
    const cursor = this.tab === "Diff" || this.tab === "Since review" ? this.cursors[this.tab] : undefined;
    const { lines, position } = cursor?.follow(this.body(goal, width), this.scroll) ?? {
      lines: this.body(goal, width),
    };
    const meter = cursor ? linesMeter(goal.lines, width) : [];
    return {
      header: [
        heading("AUDIT REVIEW", statusBadge(goal), width),
        spread(tabs, clip([muted(position ?? "")], width - lineWidth(tabs) - 1), width),
        ...(meter.length > 0 ? [BLANK, ...meter] : []),
        BLANK,
      ],
      body: lines,
      footer: [
        BLANK,
        ...(overrides.length > 0 ? wrap(warning, width, { tone: "warning", lead: [span("! ", "warning")] }) : []),
        ...this.footer(width, hints, "leave").slice(1),
      ],
    };
  }

  protected handle(_key: Key, action: ViewAction | undefined): void {
    const { goal, actions } = this.host;
    if (goal === null) return;
    const undecided = !isFinal(goal.status);
    const tabs = tabsOf(goal);
    if (action === "approve" && undecided) this.finishWith("approved", () => actions.approve());
    else if (action === "approveWithNote" && undecided) void this.ask(APPROVE, (note) => actions.approve(note));
    else if (action === "reject" && undecided) void this.ask(REJECT, (note) => actions.reject(note));
    else if (action === "reject" && goal.status === "complete")
      void this.ask(FOLLOW_UP, (note) => actions.reject(note));
    else if (action === "keepTests" && undecided && hasChangedTests(goal))
      void this.ask(KEEP_TESTS, (note) => actions.reject(note, true));
    else if (action === "sinceReview" && tabs.includes("Since review"))
      this.showTab(this.tab === "Since review" ? "Audit" : "Since review");
    else if (action === "diff") this.showTab(this.tab === "Diff" ? "Audit" : "Diff");
    else if (action === "nextMark" || action === "previousMark") this.showMark(action === "nextMark" ? 1 : -1);
    else if (action === "logs") this.showNextLog();
    else if (action === "nextTab" || action === "previousTab") {
      const step = action === "nextTab" ? 1 : -1;
      this.showTab(tabs.at((tabs.indexOf(this.tab) + step) % tabs.length) ?? "Audit");
    } else this.scrollBy(action);
  }

  private async ask(question: Question, submit: PromptOptions["submit"]): Promise<void> {
    const prompt = new Prompt(this.host, { ...question, multiline: true, submit });
    this.host.open(prompt);
    if ((await prompt.result) !== null) this.close();
  }

  private showTab(tab: Tab): void {
    if (tab === "Logs" && this.tab !== "Logs") {
      this.checkIndex = Math.max(0, this.host.goal?.checks.findIndex(({ state }) => state !== "pass") ?? 0);
    }
    this.tab = tab;
    this.scroll = this.scrolls[tab];
  }

  private showMark(step: 1 | -1): void {
    const tab = this.tab === "Since review" ? this.tab : "Diff";
    this.showTab(tab);
    this.cursors[tab].move(step);
  }

  private showNextLog(): void {
    if (this.tab === "Logs") this.checkIndex += 1;
    this.showTab("Logs");
    this.scroll.top = 0;
  }

  private body(goal: GoalView, width: number): Line[] {
    if (this.tab === "Audit") return auditReport(goal, width);
    if (this.tab === "Logs") {
      const check = goal.checks[this.checkIndex % goal.checks.length];
      if (!check) return [[muted("This goal has no checks.")]];
      return [...checkRow(check, goal.settings.repeat, width), BLANK, ...this.log(check, width)];
    }
    const { snapshot } = goal;
    const baseline = this.tab === "Diff" ? goal.baseline : goal.reviewedSnapshot;
    if (baseline === null || snapshot === null) return [[muted("There is no saved copy of the files to compare yet.")]];
    const load = (): Promise<string> => this.host.actions.loadDiff(baseline, snapshot);
    return this.document(`${baseline} ${snapshot} ${JSON.stringify(goal.lines)}`, load, (diff, room) =>
      diffLines(diff, room, goal.lines),
    ).lines(width);
  }

  private log(check: CheckView, width: number): Line[] {
    if (check.log === null) return [[muted("It has not run yet.")]];
    const version = `${check.command} ${check.log} ${check.state}`;
    return this.document(version, () => this.host.actions.loadLog(check), logLines).lines(width);
  }

  /** Keeps one document for each tab, and loads it again when its version changes. */
  private document(version: string, load: () => Promise<string>, format: Format): Document {
    const held = this.documents.get(this.tab);
    if (held?.version === version) return held.document;
    const document = new Document(load, format, () => this.host.changed());
    this.documents.set(this.tab, { version, document });
    return document;
  }
}

function tabsOf({ reviewedSnapshot }: GoalView): Tab[] {
  return TABS.filter((tab) => tab !== "Since review" || reviewedSnapshot !== null);
}

function hasChangedTests({ audit }: GoalView): boolean {
  return audit.some(({ line, ok, pending }) => line === "integrity" && !ok && !pending);
}
