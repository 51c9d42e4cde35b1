import { type Fields, fieldsOf, textOf } from "./fields";

/** A reasoning model's reply can be recorded as several messages, one for each stretch between its thoughts. */
export class MessageChunks {
  /** The reply so far, by agent. */
  readonly #replies = new Map<string, Fields>();

  /** Returns the record, with the text and tool requests of the same reply's earlier messages put before its own. */
  join(record: unknown): unknown {
    const { type, agentId, data } = fieldsOf(record);
    const agent = textOf(agentId);
    if (type === "assistant.turn_end" || type === "user.message") this.#replies.delete(agent);
    if (type !== "assistant.message") return record;

    const chunk = fieldsOf(data);
    const before = this.#replies.get(agent);
    const reply = before !== undefined && continues(before, chunk) ? joined(before, chunk) : chunk;
    this.#replies.set(agent, reply);
    return { ...fieldsOf(record), data: reply };
  }
}

/** Not every provider numbers the chunks, but they all share the id of the model call. */
function continues(before: Fields, { chunkIndex, apiCallId }: Fields): boolean {
  return typeof chunkIndex === "number" ? chunkIndex > 0 : apiCallId !== undefined && apiCallId === before.apiCallId;
}

function joined(before: Fields, chunk: Fields): Fields {
  return {
    ...chunk,
    content: [before, chunk].flatMap(({ content }) => textOf(content) || []).join("\n"),
    toolRequests: [before, chunk].flatMap(({ toolRequests }) => (Array.isArray(toolRequests) ? toolRequests : [])),
  };
}
