import { type FileHandle, open, rm } from "node:fs/promises";
import { Mutex } from "async-mutex";

// This much holds every summary of a large workspace, and can be scanned without a delay that the person would notice.
const USUAL_END_BYTES = 512 * 1024;
const MAX_DISK_BYTES = 64 * 1024 * 1024;
const WATCH_MS = 100;

/** A file that a command writes to directly, so that its output never passes through our event loop. */
export class OutputFile {
  private dropped = 0;
  private lastTail: Buffer = Buffer.alloc(0);
  private readonly trimming = new Mutex();
  private readonly timer = setInterval(() => {
    this.trimming.runExclusive(() => this.trim()).catch(() => undefined);
  }, WATCH_MS);

  private constructor(
    private readonly path: string,
    private readonly handle: FileHandle,
    private readonly endBytes: number,
  ) {}

  static async create(path: string, endBytes: number = USUAL_END_BYTES): Promise<OutputFile> {
    return new OutputFile(path, await open(path, "a+", 0o600), endBytes);
  }

  get fd(): number {
    return this.handle.fd;
  }

  /** Removes the file, and returns its head and tail. */
  async finish(): Promise<string> {
    clearInterval(this.timer);
    try {
      await this.trimming.waitForUnlock();
      const { size } = await this.handle.stat();
      if (this.dropped === 0 && size <= 2 * this.endBytes) return (await this.read(0, size)).toString();
      const start = Math.max(this.endBytes, size - this.endBytes);
      const head = await this.read(0, this.endBytes);
      const tail = Buffer.concat([this.lastTail, await this.read(start, size - start)]).subarray(-this.endBytes);
      return joinEnds(head.toString(), tail.toString(), this.dropped + start - this.endBytes);
    } finally {
      await this.handle.close();
      await rm(this.path, { force: true });
    }
  }

  /** Keeps a command that prints without end from filling the disk. */
  private async trim(): Promise<void> {
    const { size } = await this.handle.stat();
    if (size <= MAX_DISK_BYTES) return;
    this.lastTail = await this.read(size - this.endBytes, this.endBytes);
    await this.handle.truncate(this.endBytes);
    this.dropped += size - this.endBytes;
  }

  private async read(position: number, length: number): Promise<Buffer> {
    const { buffer, bytesRead } = await this.handle.read(Buffer.alloc(length), 0, length, position);
    return buffer.subarray(0, bytesRead);
  }
}

/** How many bytes were left out of the middle of an output. */
export function bytesLeftOut(output: string): number {
  return Number(/\n\[… about (\d+) KB left out …\]\n/.exec(output)?.[1] ?? 0) * 1024;
}

/** Joins two ends of an output. The lines at the cut go too, since half a secret would escape redaction. */
export function joinEnds(head: string, tail: string, bytes: number): string {
  const start = head.slice(0, head.lastIndexOf("\n") + 1) || head.slice(0, 1000);
  const end = tail.slice(tail.indexOf("\n") + 1) || tail.slice(-1000);
  return `${start}\n[… about ${Math.ceil(bytes / 1024)} KB left out …]\n${end}`;
}
