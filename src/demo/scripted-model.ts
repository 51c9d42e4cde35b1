import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";

export interface ChatMessage {
  role: string;
  content?: string | { text?: string }[] | null;
}

export interface ChatBody {
  model: string;
  stream?: boolean;
  messages: ChatMessage[];
  tools?: { function?: { name: string } }[];
}

export interface ModelRequest {
  body: ChatBody;
  bytes: number;
  /** The time is in milliseconds since the epoch. */
  at: number;
  /** The first request has the number 1. */
  number: number;
  toolNames: string[];
  /** The last message is a prompt or a tool's result. */
  lastText: string;
  /** The last user message still has the wrapping that Copilot adds. */
  lastPrompt: string;
}

export interface ModelReply {
  text?: string;
  tools?: { name: string; args?: unknown }[];
  /** Fails the call with this HTTP status, and `text` as the message. */
  status?: number;
  /**
   * Lets Copilot retry the failed call five times, a second apart. Without this, Copilot reports the failure at once.
   */
  retry?: boolean;
  credits?: number;
  /** Reporting a large prompt size makes Copilot compact its context. */
  promptTokens?: number;
  delayMs?: number;
  /** Streams the text a word at a time, this far apart. */
  chunkMs?: number;
}

export type Respond = (request: ModelRequest) => ModelReply | Promise<ModelReply>;

export interface ScriptedModel {
  url: string;
  requests: ModelRequest[];
  close(): Promise<void>;
}

const NANO_PER_CREDIT = 1e9;
const REPLY_TOKENS = 10;

/** Starts an OpenAI-compatible endpoint on loopback, so that the real Copilot CLI runs with no account. */
export async function startScriptedModel(respond: Respond): Promise<ScriptedModel> {
  const requests: ModelRequest[] = [];

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!incoming.url?.endsWith("/chat/completions")) return fail(response, 404, "Only chat completions are scripted.");
    const hungUp = new AbortController();
    response.on("close", () => hungUp.abort());
    const request = readRequest(await readText(incoming), requests.length + 1);
    requests.push(request);
    const reply = await respond(request);
    if (reply.delayMs) await delay(reply.delayMs, undefined, { signal: hungUp.signal });
    if (reply.status) return fail(response, reply.status, reply.text ?? "scripted error", reply.retry);
    return answer(response, request.body, reply, hungUp.signal);
  }

  const server = createServer((incoming, response) => {
    serve(incoming, response).catch((error) => fail(response, 400, `The model's script failed: ${error}`));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

export function textOf(message: ChatMessage | undefined): string {
  const content = message?.content ?? "";
  return typeof content === "string" ? content : content.map((part) => part.text ?? "").join("\n");
}

function readRequest(raw: string, number: number): ModelRequest {
  const body = JSON.parse(raw) as ChatBody;
  return {
    body,
    bytes: Buffer.byteLength(raw),
    at: Date.now(),
    number,
    toolNames: (body.tools ?? []).flatMap((tool) => tool.function?.name ?? []),
    lastText: textOf(body.messages.at(-1)),
    lastPrompt: textOf(body.messages.findLast((message) => message.role === "user")),
  };
}

function fail(response: ServerResponse, status: number, message: string, retry: boolean = false): void {
  const advice = retry ? { "retry-after": "1" } : { "x-should-retry": "false" };
  if (!response.headersSent) response.writeHead(status, { "content-type": "application/json", ...advice });
  response.end(JSON.stringify({ error: { message } }));
}

async function answer(response: ServerResponse, body: ChatBody, reply: ModelReply, signal: AbortSignal): Promise<void> {
  // Copilot takes this id as the usage record's, and counts each id once.
  const head = { id: `chatcmpl-${randomUUID()}`, created: Math.floor(Date.now() / 1000), model: body.model };
  const calls = reply.tools?.length ? reply.tools.map(toolCall) : undefined;
  const finish = calls ? "tool_calls" : "stop";

  if (!body.stream) {
    const message = { role: "assistant", content: reply.text ?? null, tool_calls: calls };
    const choices = [{ index: 0, finish_reason: finish, message }];
    response.writeHead(200, { "content-type": "application/json" });
    response.end(JSON.stringify({ ...head, object: "chat.completion", choices, ...usageOf(reply) }));
    return;
  }

  function send(delta: object, reason: string | null = null, extra: object = {}): void {
    const choices = [{ index: 0, delta, finish_reason: reason }];
    response.write(`data: ${JSON.stringify({ ...head, object: "chat.completion.chunk", choices, ...extra })}\n\n`);
  }

  response.writeHead(200, { "content-type": "text/event-stream" });
  send({ role: "assistant" });
  const text = reply.text ?? "";
  for (const content of reply.chunkMs ? text.split(/(?<=\s)(?=\S)/) : [text]) {
    if (content) send({ content });
    if (reply.chunkMs) await delay(reply.chunkMs, undefined, { signal });
  }
  if (calls) send({ tool_calls: calls });
  send({}, finish, usageOf(reply));
  response.end("data: [DONE]\n\n");
}

function toolCall({ name, args = {} }: { name: string; args?: unknown }, index: number): object {
  return { index, id: `call_${randomUUID()}`, type: "function", function: { name, arguments: JSON.stringify(args) } };
}

function usageOf({ credits, promptTokens = 100 }: ModelReply): object {
  const usage = {
    prompt_tokens: promptTokens,
    completion_tokens: REPLY_TOKENS,
    total_tokens: promptTokens + REPLY_TOKENS,
  };
  if (credits === undefined) return { usage };
  return { usage, copilot_usage: { total_nano_aiu: Math.round(credits * NANO_PER_CREDIT), token_details: [] } };
}
