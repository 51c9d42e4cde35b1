const MASKED_PATH = "/…";

/** A notification URL is a secret, so a goal's settings hold only this much of it. */
export function maskUrl(url: string): string {
  return isMasked(url) ? url : `${new URL(url).origin}${MASKED_PATH}`;
}

/** A masked URL comes back when a dialog or a worker repeats a goal's settings, and it changes nothing. */
export function isMasked(url: string): boolean {
  return url.endsWith(MASKED_PATH);
}
