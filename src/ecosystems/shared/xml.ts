import { SaxesParser } from "saxes";

export interface XmlElement {
  name: string;
  attributes: Record<string, string>;
  /** Its own text, without that of its children. */
  text: string;
  children: XmlElement[];
  /** Its start tag, and the whole of it, as the file has them. */
  startTag: string;
  source: string;
}

/** Returns the root element, or undefined for text that is not XML. */
export function parseXml(text: string): XmlElement | undefined {
  const parser = new SaxesParser();
  const open: { element: XmlElement; start: number }[] = [];
  let root: XmlElement | undefined;
  const addText = (more: string): void => {
    const element = open.at(-1)?.element;
    if (element) element.text += more.trim();
  };
  parser.on("opentag", ({ name, attributes }) => {
    const start = text.lastIndexOf("<", parser.position - 1);
    const startTag = text.slice(start, parser.position);
    const element = { name, attributes: { ...attributes }, text: "", children: [], startTag, source: "" };
    open.at(-1)?.element.children.push(element);
    open.push({ element, start });
    root ??= element;
  });
  parser.on("closetag", () => {
    const closed = open.pop();
    if (closed) closed.element.source = text.slice(closed.start, parser.position);
  });
  parser.on("text", addText);
  parser.on("cdata", addText);
  try {
    parser.write(text).close();
    return root;
  } catch {
    return undefined;
  }
}

export function findElements(parent: XmlElement | undefined, wanted: (element: XmlElement) => boolean): XmlElement[] {
  return parent?.children.flatMap((child) => (wanted(child) ? [child] : findElements(child, wanted))) ?? [];
}

export function childText({ children }: XmlElement, name: string): string {
  return children.find((child) => child.name === name)?.text ?? "";
}

/** What an element says, without its layout and comments. */
export function meaningOf({ name, attributes, text, children }: XmlElement): unknown {
  return [name, attributes, text, children.map(meaningOf)];
}
