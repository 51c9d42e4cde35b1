import { expect, test } from "vitest";
import { explainExit } from "../../../src/agent/copilot/exit";
import { readFailure } from "../../../src/agent/copilot/failures";
import { resetTime } from "../../../src/agent/copilot/reset-time";

// These errors need a GitHub account to come about. They follow the forms in which Copilot 1.0.102 prints them.
const unvalidated = (detail) =>
  `Error: Authentication token found but could not be validated.\n\n  ${detail}\n\nYour token may still be valid. Check your network connection and try again.\n\nTo authenticate, you can use any of the following methods:\n  • Start 'copilot' and run the '/login' command`;
const noModels = (detail) =>
  `Error: Failed to load models\n\n${detail}\n\nCopilot could not retrieve the list of available models.\n\nTo resolve this, try the following:\n  • Start 'copilot' and run the '/login' command to re-authenticate`;

test.each([
  [unvalidated("Failed to fetch PAT user login (401): GitHub returned: Bad credentials"), "sign-in"],
  [unvalidated("Failed to fetch PAT user login (503): GitHub returned: No server is available"), "outage"],
  [unvalidated("Failed to fetch PAT user login (403): GitHub returned: API rate limit exceeded"), "outage"],
  [unvalidated("Failed to fetch PAT user login: error sending request to 10.0.0.1:443"), "outage"],
  [unvalidated("Failed to fetch PAT user login"), "sign-in"],
  [noModels("Failed to list models: 503 Service Unavailable"), "outage"],
  [noModels("Error: Failed to list models: 500"), "outage"],
  [noModels("429 Too Many Requests"), "outage"],
  [noModels("(no status code or body) (Request ID: 401A:403:1D58)"), "outage"],
  [noModels("Failed to list models: 401 Unauthorized"), "sign-in"],
  [noModels("Failed to list models: 403"), "policy"],
  ["Error: Access denied by policy settings\n\nYour Copilot CLI policy setting may be preventing access.", "policy"],
])("an exit with %j is read as %s, whatever advice follows", (stderr, cause) => {
  const failure = explainExit({ exitCode: 1, signal: null, stdout: "", stderr });
  expect(failure.cause).toBe(cause);
  expect(failure.message).not.toMatch(/network connection|\/login/);
});

test.each([
  [{ type: "policy", message: "Blocked" }, "policy"],
  [{ type: "authorization", status: 403, message: "You are not licensed to use Copilot." }, "policy"],
  [{ type: "authorization", status: 403, message: "Personal Access Token does not have Copilot Requests" }, "sign-in"],
  [{ type: "authentication", status: 403, message: "(HTTP 403). Check your COPILOT_PROVIDER_API_KEY" }, "sign-in"],
])("the error %j is read as %s", (error, cause) => {
  expect(readFailure(error, 0).cause).toBe(cause);
});

const MINUTE = 60_000;
const NOW = new Date(2026, 3, 19, 23, 30).getTime();

test.each([
  ["Please wait for your limit to reset in 2 hours 5 minutes or switch to auto model to continue.", 125 * MINUTE],
  ["Please wait for your limit to reset on April 20, 2026 at 2:00 AM or switch to \nauto model", 150 * MINUTE],
  ["Please wait for your limit to reset in under a minute.", MINUTE],
  ["Your quota resets in 1 day, 2 hours and 1 minute.", 1561 * MINUTE],
  ["Please wait 2 minutes before trying again.", 2 * MINUTE],
  ["Rate limit reached. Please try again in 6m0.5s.", 6 * MINUTE + 500],
  ["Please try again in 20ms.", 20],
  ["Please retry after 30 seconds.", 30_000],
  [`Too many requests; the limit resets at ${new Date(NOW + MINUTE).toISOString()}.`, MINUTE],
  ["Your limit resets on April 1, 2026.", undefined],
  ["Rate limit of 50 requests in 1 minute. Please retry 3 more times.", undefined],
])("%j names a wait of %s ms", (message, ms) => {
  expect(resetTime(message, NOW)).toBe(ms && NOW + ms);
});

test("only a limit or an outage is waited out until the time that it names", () => {
  const message = "Try again in 2 minutes";
  expect([429, 402, 401, 400].map((status) => readFailure({ status, message }, NOW).resetsInMs)).toEqual([
    2 * MINUTE,
    2 * MINUTE,
    undefined,
    undefined,
  ]);
});
