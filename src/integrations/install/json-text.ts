// Edits a person's JSON by cutting and splicing its text. jsonc-parser's own `modify` reformats the neighbouring lines
// and drops the comments beside a value that it removes.
import { isUtf8 } from "node:buffer";
import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
} from "jsonc-parser";
import { describeParseError } from "../../config/read-data";

const BOM = "\uFEFF";
const COMMENT_TO_LINE_END = /^[ \t]*(?:\/\/[^\r\n]*)?(?=\r?\n)/;

export class JsonText {
  /** Windows PowerShell saves files as UTF-16, and Copilot reads those as empty. */
  readonly isUtf16: boolean;
  #text: string;
  readonly #bom: string;
  readonly #encoding: BufferEncoding;

  constructor(bytes: Buffer = Buffer.alloc(0)) {
    this.isUtf16 = ["fffe", "feff"].includes(bytes.toString("hex", 0, 2));
    this.#encoding = isUtf8(bytes) ? "utf8" : "latin1";
    const text = bytes.toString(this.#encoding);
    this.#bom = text.startsWith(BOM) ? BOM : "";
    this.#text = text.slice(this.#bom.length);
  }

  get bytes(): Buffer {
    return Buffer.from(this.#bom + this.#text, this.#encoding);
  }

  /** Says why the text is not a JSON object, if it is not. A file with only comments counts as an empty object. */
  get fault(): string | undefined {
    if (this.isUtf16) return "it is UTF-16, and Copilot reads only UTF-8";
    const errors: ParseError[] = [];
    const root = this.#parse(errors);
    const [first] = errors;
    if (first === undefined) return root === undefined || root.type === "object" ? undefined : "it is not an object";
    return describeParseError(first, this.#text);
  }

  get(path: JSONPath): unknown {
    const node = this.#find(path);
    return node && getNodeValue(node);
  }

  /** Sets a member, making the objects above it. */
  set(path: string[], value: unknown): void {
    if (this.#parse() === undefined) this.#text += `${/[^\n]$/.test(this.#text) ? this.#eol : ""}{}${this.#eol}`;
    const present = this.#find(path);
    const parent = this.#find(path.slice(0, -1));
    const key = path.at(-1) ?? "";
    if (present !== undefined) this.#splice(present.offset, present.length, this.#format(value, present.offset));
    else if (parent?.type === "object") this.#insertFirst(parent, key, value);
    else this.set(path.slice(0, -1), { [key]: value });
  }

  /** Removes a member or an element with its comma, and its line if it stood alone there. */
  remove(path: JSONPath): void {
    const value = this.#find(path);
    if (value === undefined) return;
    const node = value.parent?.type === "property" ? value.parent : value;
    const siblings = node.parent?.children ?? [];
    const previous = siblings[siblings.indexOf(node) - 1];
    const after = this.#commaAfter(node);
    if (after !== undefined) this.#splice(after, 1, "");
    const end = node.offset + node.length;
    const alone = /^[ \t]*(?:\r?\n|$)/.test(this.#text.slice(end));
    const lead = alone ? (/\r?\n[ \t]*$/.exec(this.#text.slice(0, node.offset))?.[0].length ?? 0) : 0;
    this.#splice(node.offset - lead, node.length + lead, "");
    const before = after === undefined && previous !== undefined ? this.#commaAfter(previous) : undefined;
    if (before !== undefined) this.#splice(before, 1, "");
  }

  get #eol(): string {
    return this.#text.includes("\r\n") ? "\r\n" : "\n";
  }

  get #unit(): string {
    return /^[ \t]+(?=")/m.exec(this.#text)?.[0] ?? "  ";
  }

  #parse(errors: ParseError[] = []): Node | undefined {
    return parseTree(this.#text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  }

  #find(path: JSONPath): Node | undefined {
    const root = this.#parse();
    return root && findNodeAtLocation(root, path);
  }

  /** A member that is inserted first carries its own comma, so none of the person's lines has to change. */
  #insertFirst(parent: Node, key: string, value: unknown): void {
    const open = parent.offset + 1;
    const empty = parent.children?.length === 0;
    const comment = COMMENT_TO_LINE_END.exec(this.#text.slice(open))?.[0];
    if (comment === undefined && !empty) {
      this.#splice(open, 0, `${asciiJson(key)}:${asciiJson(value)},`);
      return;
    }
    const outer = this.#indentAt(parent.offset);
    const inner = `${this.#eol}${outer}${this.#unit}`;
    const member = `${inner}${asciiJson(key)}: ${asciiJson(value, this.#unit).replaceAll("\n", inner)}`;
    const tail = empty ? (comment === undefined ? this.#eol + outer : "") : ",";
    this.#splice(open + (comment?.length ?? 0), 0, member + tail);
  }

  #format(value: unknown, offset: number): string {
    return asciiJson(value, this.#unit).replaceAll("\n", this.#eol + this.#indentAt(offset));
  }

  #indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.#text.slice(this.#text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
  }

  #commaAfter({ offset, length }: Node): number | undefined {
    const scanner = createScanner(this.#text, true);
    scanner.setPosition(offset + length);
    scanner.scan();
    return this.#text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
  }

  #splice(offset: number, length: number, text: string): void {
    this.#text = this.#text.slice(0, offset) + text + this.#text.slice(offset + length);
  }
}

/** Escapes everything but ASCII, so that the text is right whatever encoding the file has. */
function asciiJson(value: unknown, indent?: string): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value, null, indent).replace(/[\u007f-\uffff]/g, escaped);
}
