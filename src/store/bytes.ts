import { fstatSync, fsyncSync, ftruncateSync, readSync, writeSync } from "node:fs";

const CHUNK_BYTES = 256 * 1024;

/** Writes all of `bytes` at the file's end, `offset`, or leaves the file as it was. */
export function appendWhole(fd: number, offset: number, bytes: Buffer, durable: boolean): void {
  try {
    writeAt(fd, offset, bytes);
    if (durable) fsyncSync(fd);
  } catch (error) {
    ftruncateSync(fd, offset);
    throw error;
  }
}

export function copyBytes(from: number, to: number, start: number = 0): void {
  for (const { offset, bytes } of chunksOf(from, start)) writeAt(to, offset - start, bytes);
}

/** Says whether the file `whole` begins with all of the file `part`. */
export function startsWithFile(whole: number, part: number): boolean {
  for (const { offset, bytes } of chunksOf(part, 0)) {
    if (!readAt(whole, offset, bytes.length).equals(bytes)) return false;
  }
  return true;
}

export function readAt(fd: number, offset: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(fd, buffer, 0, length, offset));
}

export function sizeOf(fd: number): number {
  return fstatSync(fd).size;
}

function writeAt(fd: number, offset: number, bytes: Buffer): void {
  for (let done = 0; done < bytes.length; ) done += writeSync(fd, bytes, done, bytes.length - done, offset + done);
}

function* chunksOf(fd: number, start: number): Generator<{ offset: number; bytes: Buffer }> {
  const size = sizeOf(fd);
  for (let offset = start; offset < size; offset += CHUNK_BYTES) {
    yield { offset, bytes: readAt(fd, offset, Math.min(CHUNK_BYTES, size - offset)) };
  }
}
