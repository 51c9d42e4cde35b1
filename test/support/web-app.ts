import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export const routes = (answer: unknown) => `exports.answer = () => ${JSON.stringify(answer)};\n`;

/** An app that answers 41, and `node ask.js`, which passes when the running app answers 42. */
export function webApp(port: number) {
  return {
    "routes.js": routes(41),
    "server.js": `const { answer } = require("./routes");
require("http").createServer(({ url }, response) => response.end(url === "/health" ? "" : String(answer())))
  .listen(${port}, "127.0.0.1", () => console.log("listening"));\n`,
    "ask.js": `const ask = (tries) => require("http").get("http://127.0.0.1:${port}", (response) =>
  response.on("data", (text) => { console.log("got " + text); process.exit(text == "42" ? 0 : 1); }),
).on("error", () => (tries > 0 ? setTimeout(ask, 50, tries - 1) : process.exit(2)));
ask(Number(process.argv[2] ?? 0));\n`,
  };
}
