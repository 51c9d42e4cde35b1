/** Bounds on what a goal holds, set far above real use. */
export const SIZE_LIMITS = {
  /** Characters in an objective or a summary. */
  objective: 100_000,
  entry: 10_000,
  list: 2000,
  kept: 20_000,
  /** Bytes in one tool call or hook payload. */
  message: 16 * 1024 * 1024,
} as const;
