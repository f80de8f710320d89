// Shared helpers. A page on disk cannot load modules, so each script is a block that adds to `lexmill`.
globalThis.lexmill = {};
{
  const SVG = "http://www.w3.org/2000/svg";
  const root = document.documentElement.dataset.root;
  const loading = new Map();

  /** Sets a node's attributes and children, skipping null and false. Strings become text, never HTML. */
  function build(node, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) {
      if (name.startsWith("on")) node[name] = value;
      else if (value !== null && value !== undefined && value !== false) node.setAttribute(name, value);
    }
    return put(node, children);
  }

  function put(node, ...children) {
    node.replaceChildren();
    for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
    return node;
  }

  const el = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);
  const svg = (tag, attributes = {}, ...children) =>
    build(document.createElementNS(SVG, tag), attributes, children);
  const byId = (id) => document.getElementById(id);
  const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
  const joined = (parts, glue) => parts.filter(Boolean).flatMap((part, n) => (n ? [glue, part] : [part]));

  /** Decodes base 64 and inflates it, and returns a promise of the text. */
  function unpack(packed) {
    const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
  }

  /** A data file is a script that calls this with its packed content, which `load` then collects. */
  function deliver(packed) {
    document.currentScript.packed = packed;
  }

  /** Returns a promise of the text of a data file, which is fetched only once. */
  function load(path) {
    if (!loading.has(path)) {
      const script = el("script", { src: root + path });
      const loaded = new Promise((resolve, reject) => {
        script.onload = () => resolve(unpack(script.packed));
        script.onerror = () => {
          loading.delete(path);
          reject(new Error(`The file ${path} is missing. Reload the page, in case the report has changed.`));
        };
      });
      loading.set(path, loaded);
      document.head.append(script);
    }
    return loading.get(path);
  }

  /** Turns an object of columns into a list of rows. */
  function rowsOf(columns = {}) {
    const names = Object.keys(columns);
    const row = (_, n) => Object.fromEntries(names.map((name) => [name, columns[name][n]]));
    return (columns[names[0]] ?? []).map(row);
  }

  /** Removes case, accents and quotes from a text, so that names can be compared. */
  function fold(text) {
    const folded = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i", _: " " };
    const bare = text
      .replace(/['"`´ʼ‘’‚“”„«»]/g, "")
      .normalize("NFKD")
      .replace(/\p{M}/gu, "");
    return bare.toLowerCase().replace(/[ßæœøłđðþı_]/g, (letter) => folded[letter]);
  }

  /** Splits a query into its folded words. */
  const wordsOf = (query) => fold(query).match(/[^\s,]+/g) ?? [];

  Object.assign(lexmill, { root, el, svg, put, byId, counted, joined });
  Object.assign(lexmill, { unpack, deliver, load, rowsOf, fold, wordsOf });
}
