// What both viewers do: find the item of the address among the shards, and show moves and racks.
{
  const { el, put, byId, unpack, load, rowsOf, tilesOf, letterOf, newTiles, isBlank } = lexmill;
  // The first list of shards has every item. Any other has more about some of them, such as their notes.
  const shelves = byId("viewer")
    .dataset.shards.split(" ")
    .map((list) => unpack(list).then((text) => rowsOf(JSON.parse(text))));

  const asked = (name) => new URLSearchParams(location.hash.slice(1)).get(name);

  /** An address on this page. What is 0 or empty goes without saying. */
  function address(parts) {
    const said = new URLSearchParams(Object.entries(parts).filter(([, value]) => value));
    return `#${said.toString().replaceAll("%2F", "/")}`;
  }

  /** In the order of the shards, which is that of UTF-8 and not JavaScript's own. */
  function isBefore(one, other) {
    if (one.source === other.source) return one.item < other.item;
    const [a, b] = [one, other].map(({ source }) => new TextEncoder().encode(source));
    const differing = a.findIndex((byte, n) => byte !== b[n]);
    return differing < 0 || a[differing] < b[differing];
  }

  /** An item's head, with its rows of each other table. */
  async function findIn(shards, wanted) {
    const holder = (await shards).findLast((first) => !isBefore(wanted, first));
    const { heads, ...details } = holder ? JSON.parse(await load(holder.shard)) : {};
    const head = rowsOf(heads).find(({ source, item }) => source === wanted.source && item === wanted.item);
    const own = ([name, columns]) => [name, rowsOf(columns).filter((row) => row.of === head.of)];
    return head && { ...head, ...Object.fromEntries(Object.entries(details).map(own)) };
  }

  async function find(wanted) {
    const [item, ...more] = await Promise.all(shelves.map((shards) => findIn(shards, wanted)));
    return item && Object.assign(item, ...more);
  }

  /** Calls `open` with each item that the address names, and what that returns whenever the address changes. */
  function follow(noun, open) {
    let opened = {};

    function fail(message) {
      opened = {};
      byId("viewer").hidden = true;
      entitle(noun, []);
      byId("status").textContent = message;
    }

    async function update() {
      const named = () => JSON.stringify([asked("source"), asked("item")]);
      const name = named();
      if (opened.name !== name) {
        const item = await find({ source: asked("source") ?? "", item: Number(asked("item")) });
        if (name !== named()) return;
        if (!item)
          return fail(`This report has no ${noun.toLowerCase()} at this address. Try the search box.`);
        byId("viewer").hidden = false;
        byId("status").textContent = "";
        opened = { name, show: open(item) };
      }
      opened.show?.();
    }

    const updateOrFail = () => update().catch((error) => fail(error.message));
    addEventListener("hashchange", updateOrFail);
    updateOrFail();
  }

  function entitle(heading, facts) {
    const title = put(document.querySelector("h1"), heading).textContent;
    document.title = `${title} · ${document.querySelector(".home").textContent}`;
    put(byId("facts"), lexmill.joined(facts, " · "));
  }

  /** Keys and swipes to the left and to the right, unless they are meant for something else. */
  function onStep(keys) {
    addEventListener("keydown", (event) => {
      const isTyping =
        event.target.closest?.("input, .search") || event.altKey || event.ctrlKey || event.metaKey;
      if (isTyping || !keys[event.key] || byId("viewer").hidden) return;
      event.preventDefault();
      keys[event.key]();
    });
    let start;
    byId("board").onpointerdown = (event) => {
      start = event;
    };
    byId("board").onpointerup = (end) => {
      const [right, down] = [end.clientX - start?.clientX, end.clientY - start?.clientY];
      if (Math.abs(right) > Math.max(40, Math.abs(down))) keys[right < 0 ? "ArrowRight" : "ArrowLeft"]();
      start = null;
    };
  }

  /** The tiles that a play or an exchange takes from a rack. */
  function tilesTaken(board, move) {
    if (move?.startsWith("-")) return tilesOf(move.slice(1));
    return board ? newTiles(board, move).map(({ tile }) => (isBlank(tile) ? "?" : tile)) : [];
  }

  function drawRack(rack, taken = [], values = null) {
    const left = [...taken];
    const drawTile = (tile) => {
      const isTaken = left.includes(tile) && left.splice(left.indexOf(tile), 1);
      return el(
        "span",
        { class: isTaken && "taken" },
        letterOf(tile),
        el("sub", {}, values?.get(letterOf(tile))),
      );
    };
    return el(
      "span",
      { class: "rack", role: "img", "aria-label": `Rack: ${tilesOf(rack).join(" ") || "not known"}` },
      tilesOf(rack).map(drawTile),
    );
  }

  const spelt = (tiles) => el("span", { class: "tiles" }, tiles);

  function moveName(move) {
    if (move === "-") return "Pass";
    return move.startsWith("-") ? ["Exchange ", spelt(move.slice(1))] : spelt(move);
  }

  /** Rows of cells under some headings. A column that no row fills is left out. */
  function drawTable(label, headings, rows) {
    const filled = (cells) => cells.filter((_, n) => rows.some((row) => (row[n] ?? "") !== ""));
    const row = (cells) =>
      el(
        "tr",
        {},
        filled(cells).map((cell) => el("td", {}, cell)),
      );
    const head = el(
      "tr",
      {},
      filled(headings).map((text) => el("th", { scope: "col" }, text)),
    );
    return el(
      "div",
      { class: "scroll" },
      el("table", { "aria-label": label }, el("thead", {}, head), el("tbody", {}, rows.map(row))),
    );
  }

  const percent = (share) =>
    share === null || share === undefined ? "" : `${(Math.round(10 * (100 * share)) / 10).toFixed(1)}%`;
  const signed = (number) => (number > 0 ? `+${number}` : number);
  const drawProblem = ({ line, message }) => el("li", {}, line && `Line ${line}: `, message);

  Object.assign(lexmill, {
    asked,
    address,
    follow,
    entitle,
    onStep,
    tilesTaken,
    drawRack,
    moveName,
    drawTable,
  });
  Object.assign(lexmill, { spelt, percent, signed, drawProblem });
}
