// What the pages that show one item share, be it a game, a puzzle or a person: loading the item that
// the address names from its shard, and drawing its parts.
{
  const { el, put, byId, counted, unpack, load, rowsOf, tilesOf, letterOf } = lexmill;
  const readShardList = (packed) => unpack(packed).then((text) => rowsOf(JSON.parse(text)));
  // The first list of shards has every item. Any further list adds to some items, as notes do.
  const shardLists = byId("viewer").dataset.shards.split(" ").map(readShardList);

  const hashParam = (name) => new URLSearchParams(location.hash.slice(1)).get(name);

  /** Returns an address on this page with these parameters, leaving out those that are 0 or empty. */
  function address(parts) {
    const given = new URLSearchParams(Object.entries(parts).filter(([, value]) => value));
    return `#${given.toString().replaceAll("%2F", "/")}`;
  }

  /** Returns the address of the best move at a turn, which is given by its `game`, `game_item` and `turn`. */
  const turnAddress = ({ game, game_item, turn }) =>
    `game.html${address({ source: game, item: game_item, at: turn, show: "best" })}`;

  /** Sets each menu to what the address has under its id, or else to its empty choice. */
  function setMenus(...ids) {
    for (const menu of ids.map(byId)) {
      menu.value = hashParam(menu.id);
      if (menu.selectedIndex < 0) menu.value = "";
    }
  }

  /** Compares items in the order of the shards, which is that of UTF-8 and not JavaScript's own. */
  function isBefore(one, other) {
    if (one.source === other.source) return one.item < other.item;
    const [a, b] = [one, other].map(({ source }) => new TextEncoder().encode(source));
    const differing = a.findIndex((byte, n) => byte !== b[n]);
    return differing < 0 || a[differing] < b[differing];
  }

  /** Loads an item's shard, and returns the item's row of `heads` with its rows of the other tables. */
  async function findIn(shards, wanted) {
    const holder = (await shards).findLast((first) => !isBefore(wanted, first));
    const { heads, ...details } = holder ? JSON.parse(await load(holder.shard)) : {};
    const head = rowsOf(heads).find(({ source, item }) => source === wanted.source && item === wanted.item);
    const own = ([name, columns]) => [name, rowsOf(columns).filter((row) => row.of === head.of)];
    return head && { ...head, ...Object.fromEntries(Object.entries(details).map(own)) };
  }

  async function find(wanted) {
    const [item, ...more] = await Promise.all(shardLists.map((shards) => findIn(shards, wanted)));
    return item && Object.assign(item, ...more);
  }

  /** Calls `open` with each new item in the address, and what that returns at each change of address. */
  function followAddress(noun, open, lacking = noun.toLowerCase()) {
    let opened = {};

    function fail(message) {
      opened = {};
      byId("viewer").hidden = true;
      setTitle(noun, []);
      byId("status").textContent = message;
    }

    async function update() {
      const named = () => JSON.stringify([hashParam("source"), hashParam("item")]);
      const name = named();
      if (opened.name !== name) {
        const item = await find({ source: hashParam("source") ?? "", item: Number(hashParam("item")) });
        if (name !== named()) return;
        if (!item) return fail(`This report has no ${lacking} at this address. Try the search box.`);
        byId("viewer").hidden = false;
        byId("status").textContent = "";
        opened = { name, show: open(item) };
      }
      await opened.show?.();
    }

    const updateOrFail = () => update().catch((error) => fail(error.message));
    addEventListener("hashchange", updateOrFail);
    updateOrFail();
  }

  function setTitle(heading, facts) {
    const title = put(document.querySelector("h1"), heading).textContent;
    document.title = `${title} · ${document.querySelector(".home").textContent}`;
    put(byId("facts"), lexmill.joined(facts, " · "));
  }

  /** Binds keys to actions, except while the user is typing. A swipe on the board acts as an arrow key. */
  function bindKeys(keys) {
    addEventListener("keydown", (event) => {
      const isTyping = event.target.closest?.("input:not([type=range], [readonly]), select, .search");
      const act = keys[event.key] ?? keys[event.key?.toLowerCase()];
      if (!act || isTyping || event.altKey || event.ctrlKey || event.metaKey || byId("viewer").hidden) return;
      event.preventDefault();
      act();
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

  /** Draws a rack with the tiles `taken` highlighted, and an empty place for each of the `unknown` others. */
  function drawRack(rack, taken = [], values = null, unknown = 0) {
    const left = [...taken];
    const drawTile = (tile) => {
      const isTaken = left.includes(tile) && left.splice(left.indexOf(tile), 1);
      const value = el("sub", {}, values?.get(letterOf(tile)));
      return el("span", { class: isTaken && "taken" }, letterOf(tile), value);
    };
    const named = [tilesOf(rack).join(" "), unknown && counted(unknown, "unknown tile")];
    const label = `Rack: ${named.filter(Boolean).join(" and ") || "no tiles"}`;
    const places = Array.from({ length: unknown }, () => el("span", { class: "unknown" }));
    return el(
      "span",
      { class: "rack", role: "img", "aria-label": label },
      tilesOf(rack).map(drawTile),
      places,
    );
  }

  const tileText = (tiles) => el("span", { class: "tiles" }, tiles);

  function moveName(move) {
    if (move === "-") return "Pass";
    return move.startsWith("-") ? ["Exchange ", tileText(move.slice(1))] : tileText(move);
  }

  /** Draws rows of cells under the headings. A column that no row fills is left out. */
  function drawTable(label, headings, rows) {
    const filled = (cells) => cells.filter((_, n) => rows.some((row) => (row[n] ?? "") !== ""));
    const row = (cells) => filled(cells).map((cell) => el("td", {}, cell));
    const head = filled(headings).map((text) => el("th", { scope: "col" }, text));
    const body = rows.map((cells) => el("tr", {}, row(cells)));
    const parts = [el("thead", {}, el("tr", {}, head)), el("tbody", {}, body)];
    return el("div", { class: "scroll" }, el("table", { "aria-label": label }, parts));
  }

  const percent = (share) =>
    share === null || share === undefined ? "" : `${(Math.round(10 * (100 * share)) / 10).toFixed(1)}%`;
  const signed = (number) => (number > 0 ? `+${number}` : number);
  const drawProblem = ({ line, message }) => el("li", {}, line && `Line ${line}: `, message);

  Object.assign(lexmill, { readShardList, findIn, hashParam, address, turnAddress, setMenus });
  Object.assign(lexmill, { followAddress, setTitle, bindKeys, drawRack });
  Object.assign(lexmill, { moveName, drawTable, tileText, percent, signed, drawProblem });
}
