import { afterEach, expect, test } from "vitest";
import { secretsInEnvironment } from "../../src/config/secret-sources";
import { forgetSecrets, learnSecrets } from "../../src/goal/known-secrets";
import { redact, redactCommand } from "../../src/goal/redact";

afterEach(forgetSecrets);

const RANDOM = "q7Zk2mX9pL4vB8nR1tY6";

test.each([
  ["DB_PASSWORD", "correcthorsebattery"],
  ["PGPASSWORD", "Tr0ub4dor&3"],
  ["SMTP_PASS", "two plain words"],
  ["API_TOKEN_PROD", "super-secret-value"],
  ["STRIPE_KEY", `sk_test_${RANDOM}`],
  ["AWS_SECRET_ACCESS_KEY", `/${RANDOM}/${RANDOM}`],
  ["SLACK_WEBHOOK_URL", `https://hooks.slack.com/${RANDOM}`],
  ["COPILOT_PROVIDER_HEADERS", "X-Team: blue-whale"],
])("%s is masked by its value, also in a URL, JSON and base64", (name, value) => {
  learnSecrets(secretsInEnvironment({ [name]: value }));
  for (const spelt of [value, encodeURIComponent(value), JSON.stringify(value).slice(1, -1), btoa(value)])
    expect(redact(`got ${spelt}.`)).toBe("got [REDACTED].");
  if (value.length >= 12)
    for (const user of ["a:", "ab:", "abc:"]) expect(redact(btoa(user + value))).toContain("[RED");
});

test("of a URL only the password is a secret", () => {
  const found = secretsInEnvironment({ DATABASE_URL: "postgres://app:Tr0ub4dor@db/x" });
  expect(found).toEqual([{ name: "DATABASE_URL", value: "Tr0ub4dor" }]);
});

test("short, common and made-up values, and those of other variables, are no secrets", () => {
  const env = {
    ...{ DB_PASSWORD: "postgres", A_TOKEN: "abc123", B_SECRET: "password123", C_SECRET: "change-me-please" },
    ...{ API_KEY: "your-api-key-here", D_SECRET: "development", E_TOKEN: "$OTHER_TOKEN", F_SECRET: "/run/secrets/f" },
    ...{ PWD: `/tmp/${RANDOM}`, SSH_AUTH_SOCK: `/tmp/ssh-${RANDOM}/agent`, GITHUB_SHA: RANDOM, SORT_KEY: "created_at" },
    ...{ NEXT_PUBLIC_API_KEY: RANDOM, AWS_ACCESS_KEY_ID: RANDOM, PROXY_BYPASS: "intranet.corp", TOKEN_TTL: "86400000" },
    ...{ DATABASE_URL: "postgres://postgres:postgres@localhost/app", GOAL_SHELL_HARMLESS: "G_TOKEN", G_TOKEN: RANDOM },
  };
  expect(secretsInEnvironment(env)).toEqual([]);
});

test.each([
  `STRIPE_KEY=${RANDOM} npm test`,
  `deploy --token ${RANDOM} --dry-run`,
  `curl -u ann:${RANDOM} localhost`,
  `curl -H "X-Auth: ${RANDOM}" localhost`,
  `sh -c 'smoke --api-key "${RANDOM}"'`,
  `psql postgres://app:${RANDOM}@db/x`,
])("a secret is masked in the command %s", (command) => {
  expect(redactCommand(command)).toBe(command.replace(RANDOM, "[REDACTED]"));
});

test.each([
  "DATABASE_URL=postgres://postgres:postgres@localhost/app npm test",
  "JWT_SECRET=test-secret DB_PASSWORD=password npm test",
  'API_TOKEN="$API_TOKEN" pytest -k token --password-file secrets/db.txt tests/test_auth.py::test_token',
])("the agent can still run %s", (command) => {
  expect(redactCommand(command)).toBe(command);
});
