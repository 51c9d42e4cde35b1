import { appendFileSync, renameSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Transcript } from "../../../src/agent/copilot/transcript";
import { LineCutter, MAX_LINE_BYTES, recordsIn } from "../../../src/agent/copilot/transcript-lines";
import { createSandbox } from "../../support/sandbox";
import { until } from "../../support/until";

const FILE = "state/session/events.jsonl";

function line(second, content = `p${second}`) {
  const timestamp = new Date(second * 1000).toISOString();
  return `${JSON.stringify({ type: "user.message", data: { content }, id: `id-${content.slice(0, 9)}`, timestamp })}\n`;
}

function follow(text, from = "start") {
  const box = createSandbox(text === undefined ? {} : { [FILE]: text }, { git: false });
  const transcript = new Transcript(box.path(FILE), { from });
  return {
    box,
    transcript,
    read: async () => (await transcript.read()).map((activity) => activity.text ?? activity.kind),
    append: (more) => appendFileSync(box.path(FILE), more),
    replace(whole) {
      box.write("next", whole);
      renameSync(box.path("next"), box.path(FILE));
    },
  };
}

test("a record cut inside a character comes whole, once it is finished", async () => {
  const { transcript, read, append } = follow(line(1));
  const bytes = Buffer.from(line(2, "😀\u2028é"));
  append(bytes.subarray(0, bytes.indexOf("😀") + 2));
  expect(await read()).toEqual(["p1"]);
  expect(transcript.offset).toBe(line(1).length);
  append(bytes.subarray(bytes.indexOf("😀") + 2));
  expect(await read()).toEqual(["😀\u2028é"]);
});

test.each([
  ["the end", "end", ["p3"]],
  ["an offset", line(1).length, ["p2", "p3"]],
])("reading can start from %s", async (_, from, expected) => {
  const { read, append } = follow(line(1) + line(2), from);
  append(line(3));
  expect(await read()).toEqual(expected);
});

test("whole records are saved from what a crash leaves", async () => {
  const damaged = [line(1).slice(0, 40), line(2), "\0\0\0", line(3), line(4).trim(), line(5), "null\n\nrubbish\n"];
  expect(await follow(damaged.join("")).read()).toEqual(["p2", "p3", "p4", "p5"]);
});

test("whatever rubbish or torn record comes before it, and however it is read, each whole record is found", () => {
  const torn = fc.nat(60).map((length) => Buffer.from(line(0).slice(0, length)));
  const entry = fc.tuple(fc.oneof(fc.uint8Array(), torn), fc.string({ unit: "binary" }));
  const property = fc.property(fc.array(entry), fc.integer({ min: 1, max: 300 }), (entries, size) => {
    const whole = entries.map(([, content], at) => line(at + 1, content));
    const bytes = Buffer.concat(entries.flatMap(([damage], at) => [damage, Buffer.from(whole[at])]));
    const cutter = new LineCutter();
    const lines = [];
    for (let at = 0; at < bytes.length; at += size) lines.push(...cutter.cut(bytes.subarray(at, at + size)));
    expect(lines.flatMap(recordsIn).filter((record) => record?.id)).toEqual(whole.map((text) => JSON.parse(text)));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a line over the limit is skipped, and one of many chunks is not", async () => {
  const texts = await follow(line(1, "x".repeat(MAX_LINE_BYTES)) + line(2, "y".repeat(1e6)) + line(3)).read();
  expect(texts.map((text) => text.length)).toEqual([1e6, 2]);
});

test("reads that overlap give each record once", async () => {
  const { read } = follow(line(1) + line(2));
  expect(await Promise.all([read(), read()])).toEqual([["p1", "p2"], []]);
});

test.each([
  ["shorter", [], line(1)],
  ["already longer", ["p3", "p4"], line(1) + line(3) + line(4)],
])("a replacement that is %s gives one rewind, and nothing twice", async (_, fresh, whole) => {
  const { read, replace, append } = follow(line(1) + line(2));
  await read();
  replace(whole);
  expect(await read()).toEqual(["rewound", ...fresh]);
  append(line(5));
  expect(await read()).toEqual(["p5"]);
});

test("a rewind does not bring up records from before our start", async () => {
  const { read, replace } = follow(line(1) + line(2), "end");
  replace(line(1));
  expect(await read()).toEqual(["rewound"]);
});

test("a replacement that drops nothing is no rewind", async () => {
  const { read, replace } = follow(line(1));
  await read();
  replace(line(1) + line(2));
  expect(await read()).toEqual(["p2"]);
});

test("a watch that starts before the folders exist sees the file appear, change hands and grow", async () => {
  const { box, transcript, read, replace, append } = follow(undefined);
  const seen = [];
  box.onCleanUp(transcript.watch(async () => seen.push(...(await read()))));
  expect(await read()).toEqual([]);
  box.write(FILE, line(1) + line(2));
  await until(() => seen.includes("p2"));
  replace(line(1));
  await until(() => seen.includes("rewound"));
  append(line(3));
  await until(() => seen.includes("p3"));
  expect(seen).toEqual(["p1", "p2", "rewound", "p3"]);
});

test("the messages of one model call are read as one reply, for each agent by itself", async () => {
  const message = (data, agentId = undefined) => ({ type: "assistant.message", agentId, data });
  const records = [
    message({ content: "Done.\nGOAL_STATUS: achieved", apiCallId: "a" }),
    message({ content: "Other words", apiCallId: "a" }, "helper"),
    message({ content: "", apiCallId: "a" }),
    message({ content: "GOAL_REASON: ok", apiCallId: "a" }),
    { type: "assistant.turn_end" },
    message({ content: "One", apiCallId: "a", toolRequests: [{}], chunkIndex: 0, chunkCount: 2 }),
    message({ content: "Two", chunkIndex: 1, chunkCount: 2 }),
  ];
  const { transcript } = follow(
    records.map((record, id) => `${JSON.stringify({ ...record, id: `${id}` })}\n`).join(""),
  );
  const [, other, , first, , second] = await transcript.read();
  expect(other).toMatchObject({ text: "Other words", subagent: true });
  expect(first).toMatchObject({ text: "Done.\nGOAL_STATUS: achieved\nGOAL_REASON: ok", final: true });
  expect(second).toMatchObject({ text: "One\nTwo", final: false });
});
