import { readFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { loadConfig } from "../../src/config/load";
import { requestFor } from "../../src/runner/notify/forms";
import { postNotice } from "../../src/runner/notify/post";
import { project } from "../cli/harness";
import { startReceiver } from "../support/receiver";

const TOKEN = `ghp_${"a1B2".repeat(9)}`;
const notice = {
  id: "g",
  objective: `Tell <!channel> & @everyone\r\nX-Evil: 1 about *${TOKEN}*`,
  outcome: "needs-you",
  cause: null,
  reason: "Needs you: a dialog",
  credits: 1.5,
};
const formFor = (url, given = notice) => requestFor(new URL(url), given);

test("ntfy gets plain text, with none of the person's words in a header", () => {
  expect(formFor("https://ntfy.sh/topic")).toEqual({
    headers: { "content-type": "text/plain; charset=utf-8", title: "goal-shell: needs you" },
    body: "Goal: Tell <!channel> & @everyone X-Evil: 1 about *[REDACTED]*\nNeeds you: a dialog\nCredits: 1.5",
  });
});

test("Slack and Discord get text that mentions nobody", () => {
  const slack = JSON.parse(formFor("https://hooks.slack.com/services/T/B/x").body);
  expect(slack).toMatchObject({
    text: expect.stringContaining("Tell &lt;!channel&gt; &amp; @everyone"),
    mrkdwn: false,
  });
  const discord = JSON.parse(formFor("https://discord.com/api/webhooks/1/x").body);
  expect(discord).toMatchObject({
    content: expect.stringContaining("\\<!channel\\>"),
    allowed_mentions: { parse: [] },
  });
});

test("the longest notice fits Discord's and ntfy's limits", () => {
  const long = (sign) => ({ ...notice, objective: sign.repeat(9000), reason: sign.repeat(9000) });
  expect(JSON.parse(formFor("https://example.com/#discord", long("*")).body).content.length).toBeLessThan(2000);
  expect(Buffer.byteLength(formFor("https://example.com/#ntfy", long("語")).body)).toBeLessThan(4096);
});

test("a passing fault is retried, and a user and password become a header", async () => {
  const { url, posts } = await startReceiver([503]);
  expect(await postNotice(`${url.replace("//", "//me:p%40ss@")}/topic?a=1#ntfy`, notice)).toBeUndefined();
  expect(posts).toMatchObject([{}, { url: "/topic?a=1", headers: { authorization: `Basic ${btoa("me:p@ss")}` } }]);
});

test.each([404, 307])("the answer %i is reported after one try, without the URL's secret part", async (status) => {
  const { url, posts } = await startReceiver([status]);
  expect(await postNotice(`${url}/secret`, notice)).toBe(
    `The notification to ${url}/… failed: the server answered ${status}.`,
  );
  expect(posts).toHaveLength(1);
});

test("the URL is in no output and no journal, survives a change of other terms, and can be tested", async () => {
  const { url, posts } = await startReceiver();
  const { person, journal, sandbox } = project();
  const opened = await person.json("open", "Tidy up", "--notify-url", `${url}/old-secret`);
  const changed = await person("set", "notify-url", `${url}/new-secret`);
  await person("set", "--notify-url", opened.goal.settings.notifyUrl, "--max-passes", "3");
  const workflow = await person(
    "workflow",
    "--id",
    opened.goal.id,
    "--install",
    "https://example.com/goal-shell.tgz",
    "--notify-url",
    `${url}/secret`,
  );
  expect(workflow.exitCode).toBe(0);
  const seen = [opened, changed.stdout, workflow.stdout, readFileSync(journal(opened.goal.id), "utf8")];
  expect(JSON.stringify(seen)).not.toMatch(/\/(?:old-|new-)?secret\b/);

  const sent = await sandbox.goalctl(["doctor", "--notify"]);
  expect([sent.exitCode, posts.map((post) => post.url)]).toEqual([0, ["/new-secret"]]);
  await person("set", "notify-url", "none");
  expect((await sandbox.goalctl(["doctor", "--notify"])).stdout).toContain("No notification URL is set");
});

test("a project config that is not trusted cannot set the URL", async () => {
  const { sandbox } = project();
  sandbox.write(".goal-shellrc.json", JSON.stringify({ notifyUrl: "https://example.com/x" }));
  const { options, untrusted } = await loadConfig({ cwd: sandbox.dir, env: sandbox.env });
  expect([options, untrusted.settings]).toEqual([{}, ["notifyUrl: https://example.com/x"]]);
});

test("a notice goes through HTTP_PROXY, unless NO_PROXY names its host", async () => {
  const [proxy, receiver] = [await startReceiver(), await startReceiver()];
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const name of ["http_proxy", "no_proxy", "NO_PROXY"]) vi.stubEnv(name, "");
  vi.stubEnv("HTTP_PROXY", proxy.url);
  expect(await postNotice(`${receiver.url}/first`, notice)).toBeUndefined();
  vi.stubEnv("NO_PROXY", "example.com,127.0.0.1");
  expect(await postNotice(`${receiver.url}/second`, notice)).toBeUndefined();
  expect(proxy.posts).toMatchObject([{ url: `${receiver.url}/first`, body: expect.stringContaining("needs-you") }]);
  expect(receiver.posts).toMatchObject([{ url: "/second" }]);
});
