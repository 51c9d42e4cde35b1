import { SIZE_LIMITS } from "../../goal/limits";

/** A tool call or a hook's payload; undefined when it is over the limit. All of it is read, so that its sender can hear why. */
export async function readMessage(stream: AsyncIterable<Buffer>): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size <= SIZE_LIMITS.message) chunks.push(chunk);
  }
  return size > SIZE_LIMITS.message ? undefined : Buffer.concat(chunks).toString();
}
