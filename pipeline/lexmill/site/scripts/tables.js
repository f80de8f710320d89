// Sorting, filtering and lengthening tables, always over all of their rows. The address holds the choices:
// `?NAME=-Heading` sorts, `NAME.find` filters, `NAME.rows` lengthens, and `min` is the fewest games.
{
  const { el, put, unpack, load, fold, wordsOf, counted } = lexmill;
  const FIND_FROM_ROWS = 20;
  const ROWS_AT_A_TIME = 500;
  const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&#34;": '"', "&#39;": "'", "&nbsp;": " " };
  const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

  const chosen = (name) => new URLSearchParams(location.search).get(name) ?? "";

  /** Puts a choice in the address. Typing replaces the last entry of the history, and a click adds one. */
  function choose(name, value, how = "replaceState") {
    const address = new URL(location);
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
    history[how](null, "", address);
    refreshAll();
  }

  // Rows stay HTML until they are shown, since a browser is slow to hold 100,000 of them.
  const textOf = (html) => html.replace(/<[^>]*>/g, "").replace(/&[^;]+;/g, (entity) => ENTITIES[entity]);
  const cellsOf = (html) => html.split(/<td[^>]*>/).slice(1);
  const rowOf = (html) => ({ html, cells: cellsOf(html).map(textOf) });

  async function allRows({ dataset }, first) {
    const rest = await (dataset.shard ? load(dataset.shard) : dataset.rest && unpack(dataset.rest));
    return [...first, ...(rest ? rest.split("\n") : [])].map(rowOf);
  }

  function sorted(rows, heading, direction) {
    const isNumber = heading.classList.contains("number");
    const compare = isNumber ? (a, b) => a - b : collator.compare;
    const keyed = rows.map((row) => {
      const text = row.cells[heading.cellIndex];
      return { row, empty: !text, value: isNumber ? parseFloat(text.replace("±", "")) : text };
    });
    keyed.sort((a, b) => a.empty - b.empty || direction * compare(a.value, b.value) || 0);
    return keyed.map(({ row }) => row);
  }

  function addSortButton(name, heading) {
    const label = heading.textContent;
    // The first click puts the largest figure on top, but the lowest rank.
    const [first, second] =
      heading.matches(".number") && label !== "#" ? [`-${label}`, label] : [label, `-${label}`];
    heading.onclick = () => choose(name, chosen(name) === first ? second : first, "pushState");
    put(heading, el("button", { "aria-label": label === "#" && "Rank" }, label));
  }

  function addFilters(table, total) {
    const box = (name, attributes) =>
      el("input", { name, oninput: (event) => choose(name, event.target.value), ...attributes });
    const label = "Find in this table";
    const find = total > FIND_FROM_ROWS || chosen(`${table.dataset.name}.find`);
    const filters = el(
      "p",
      { class: "filters" },
      find && box(`${table.dataset.name}.find`, { type: "search", placeholder: label, "aria-label": label }),
      table.querySelector("th.games") &&
        el("label", {}, "Minimum of games ", box("min", { type: "number", min: 1 })),
    );
    if (filters.firstChild) table.parentElement.before(filters);
    return filters.querySelectorAll("input");
  }

  /** Returns the element under a table that says how many of its rows are shown, adding it if need be. */
  function addFooter(table) {
    const foot = table.parentElement.nextElementSibling;
    if (!foot?.matches(".more")) table.parentElement.after(el("p", { class: "more" }, el("span")));
    const status = table.parentElement.nextElementSibling.firstElementChild;
    status.setAttribute("role", "status");
    return status;
  }

  /** Adds a table's controls, and returns a function that makes the table agree with the address. */
  function makeInteractive(table) {
    const name = table.dataset.name;
    const headings = [...table.tHead.rows[0].cells];
    const first = Array.from(table.tBodies[0].rows, (row) => row.outerHTML.replace("\n", ""));
    const total = Number(table.dataset.total ?? first.length);
    const boxes = addFilters(table, total);
    const status = addFooter(table);
    const games = table.querySelector("th.games");
    const more = el("button", {
      onclick: () => choose(`${name}.rows`, table.tBodies[0].rows.length + ROWS_AT_A_TIME),
    });
    const defaults = { sort: "", find: "", min: "", rows: "" };
    let rows;
    let shown = JSON.stringify(defaults);

    function showCounts(showing, matching) {
      const count = (number) => number.toLocaleString("en");
      const verb = matching === 1 ? "matches" : "match";
      const filtered = matching < total ? `${counted(matching, "row")} of ${count(total)} ${verb}. ` : "";
      const cut = showing < matching ? `The first ${count(showing)} of ${count(matching)}.` : "";
      status.textContent = matching ? filtered + cut : "No row matches.";
      more.textContent = matching - showing > ROWS_AT_A_TIME ? "Show more" : "Show all";
      more.hidden = !cut;
    }

    function show(choices) {
      const [words, direction] = [wordsOf(choices.find), choices.sort[0] === "-" ? -1 : 1];
      const heading = headings.find((each) => each.textContent === choices.sort.replace(/^-/, ""));
      const isFound = (row) => words.every((word) => fold(row.cells.join(" ")).includes(word));
      const hasFewGames = (row) => Number(row.cells[games?.cellIndex]) < choices.min;
      const matching = rows.filter((row) => isFound(row) && !hasFewGames(row));
      const most = Math.max(+choices.rows || 0, first.length);
      const some = (heading ? sorted(matching, heading, direction) : matching).slice(0, most);
      table.tBodies[0].innerHTML = some.map((row) => row.html).join("");
      for (const each of headings) each.removeAttribute("aria-sort");
      heading?.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
      showCounts(some.length, matching.length);
    }

    for (const heading of headings) addSortButton(name, heading);
    status.after(" ", more);
    showCounts(first.length, total);
    return async () => {
      for (const box of boxes) if (box !== document.activeElement) box.value = chosen(box.name);
      const choices = {
        sort: chosen(name),
        find: chosen(`${name}.find`),
        min: games ? chosen("min") : "",
        rows: chosen(`${name}.rows`),
      };
      if (shown === JSON.stringify(choices)) return;
      shown = JSON.stringify(choices);
      try {
        rows ??= await allRows(table, first);
        if (shown === JSON.stringify(choices)) show(choices);
      } catch (error) {
        status.textContent = `This table cannot be sorted or filtered. ${error.message}`;
      }
    };
  }

  const refreshers = Array.from(document.querySelectorAll("table[data-name]"), makeInteractive);

  function refreshAll() {
    for (const refresh of refreshers) refresh();
  }

  addEventListener("popstate", refreshAll);
  refreshAll();
}
