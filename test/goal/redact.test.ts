import { expect, test } from "vitest";
import { redact } from "../../src/goal/redact";

test.each([
  "password: string",
  "interface Login { password: string; token?: Token; apiKey: Uint8Array, secret: OAuth2Secret }",
  "const token = await login()",
  "const token = token2;",
  "token=getToken2(user), secret: keys[0], password: oauth2.password",
  "login(user=user, password=password)",
  "const apiKey = process.env.API_KEY ?? '';",
  `GITHUB_TOKEN: \${{ secrets.TOKEN }}`,
  "export API_KEY=$KEY PWD=/home/ada/app SECRET=<your-secret>",
  "Reset the password: users must get an e-mail.",
  'errors = { password: "Password is required", token: "identifier" }',
  'expected password: "" to be invalid',
  "max_token: 4096",
  "Authorization: Bearer <token>, or Authorization: Bearer token.",
  "authorization: string",
  "postgres://user:password@localhost/db",
  "npm_config_update_notifier_interval and sk-fading-circle-spinner-large",
  'if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) return;',
])("%s is left alone", (text) => expect(redact(text)).toBe(text));

test.each([
  ["password: hunter2222, then", "password: [REDACTED], then"],
  ["DB_PASSWORD=correcthorse npm test", "DB_PASSWORD=[REDACTED] npm test"],
  ["--password=password123", "--password=[REDACTED]"],
  ['password = "correct horse"', "password = [REDACTED]"],
  [`aws_secret_access_key = ${"wJalr7/".repeat(6)}`, "aws_secret_access_key = [REDACTED]"],
  ["/cb?token=$T&secret=abc123def", "/cb?token=$T&secret=[REDACTED]"],
  ["Authorization: Basic dXNlcjpwYXNz", "Authorization: [REDACTED]"],
  [`sk-proj-${"aB3".repeat(12)} npm_${"aB3".repeat(12)}`, "[REDACTED] [REDACTED]"],
  ["-----BEGIN PRIVATE KEY-----\nMIIE\n-----END PRIVATE KEY-----", "[REDACTED]"],
])("the secret in %s is masked, once", (text, masked) => {
  expect([redact(text), redact(masked)]).toEqual([masked, masked]);
});
