const FILLER = new Set(
  `a all an and are as been complete completed did do done evidence everything finished fix fixed goal good has have i
  implemented is it met n na none now ok okay resolved see success successful successfully task that the this true
  verified was work worked works yes`.split(/\s+/),
);

/** Lower case, with everything but letters and digits turned into single spaces. */
export function normalise(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
}

/** Whether the text says something: "done", "all fixed" and "b" do not. */
export function saysSomething(text: string): boolean {
  const words = normalise(text).split(" ");
  return words.filter((word) => !FILLER.has(word)).join("").length >= 3;
}

interface Named {
  id: string;
  text: string;
}

/** Shorter phrases turn up inside unrelated entries. */
const SHORTEST_QUOTE = 12;
const OWN_LABEL = /^(?:issue|bug|task|item|req|requirement) \d+\b/;

/** Finds the one entry that a reference means: by its id, its text, the agent's own label, or a quote. */
export class References<Entry extends Named> {
  readonly #entries: { entry: Entry; text: string }[];
  readonly #exact = new Map<string, Entry>();
  readonly #byId = new Map<string, Entry>();

  constructor(entries: Iterable<Entry>) {
    this.#entries = [...entries].map((entry) => ({ entry, text: normalise(entry.text) }));
    for (const { entry, text } of this.#entries) {
      this.#exact.set(text || entry.text, entry);
      this.#byId.set(entry.id.toLowerCase(), entry);
    }
  }

  /** By whole text or leading id only. */
  same(reference: string): Entry | undefined {
    const id = /^\W*([a-z]\d+)(?:$|[\s:.)\]-])/i.exec(reference)?.[1]?.toLowerCase() ?? "";
    return this.#exact.get(normalise(reference) || reference) ?? this.#byId.get(id);
  }

  find(reference: string): Entry | undefined {
    const wanted = normalise(reference);
    const label = OWN_LABEL.exec(wanted)?.[0];
    const matches = (text: string): boolean =>
      (label !== undefined && OWN_LABEL.exec(text)?.[0] === label) ||
      (text !== "" && ` ${wanted} `.includes(` ${text} `)) ||
      (wanted.length >= SHORTEST_QUOTE && text.includes(wanted));
    const same = this.same(reference);
    if (same !== undefined) return same;
    const found = this.#entries.filter(({ text }) => matches(text));
    return found.length === 1 ? found[0]?.entry : undefined;
  }
}

const REFACTOR =
  /(?<!(\bnot|n't|\bno|\bthan|\bwithout) (\w+ ){0,2})\brefactor|\b(no|without( any)?|without a) (functional|behaviou?r(al)?) changes?|\b(no change (in|to|of)|without changing( its| the| any)?) behaviou?r|\bbehaviou?r (is |stays |remains )?(unchanged|the same|preserved)/i;

export function declaresRefactor(summary: string): boolean {
  return REFACTOR.test(summary);
}
