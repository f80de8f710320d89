// The search box of every page. The names that it searches are loaded when it is first used.
{
  const { el, put, root, load, rowsOf, fold, wordsOf, counted } = lexmill;
  const AT_A_TIME = 12;
  const LABEL = "Find a player, event or puzzle";

  const box = el("input", { type: "search", placeholder: LABEL, "aria-label": LABEL, autocomplete: "off" });
  const [status, list] = [el("p", { role: "status" }), el("ul")];
  const results = el("div", { class: "results", hidden: "" }, status, list);
  const form = el("form", { class: "search", role: "search" }, box, results);
  let entries;

  async function loadEntries() {
    const entry = (row) => ({ ...row, own: fold(row.name), all: fold(`${row.name} ${row.also ?? ""}`) });
    return rowsOf(JSON.parse(await load("search.js"))).map(entry);
  }

  /** Returns the entries that have all the words: exact names first, then whole words, prefixes and parts. */
  function rankedMatches(words) {
    function relevance({ own }) {
      const parts = wordsOf(own);
      const score = (word) =>
        parts.includes(word) + parts.some((part) => part.startsWith(word)) + own.includes(word);
      return words.reduce((sum, word) => sum + score(word), 0) + (parts.length === words.length) / 2;
    }
    const matches = entries.filter(({ all }) => words.every((word) => all.includes(word)));
    const rated = matches.map((entry) => ({ entry, score: relevance(entry) }));
    return rated.sort((a, b) => b.score - a.score).map(({ entry }) => entry);
  }

  function show(matches, most) {
    const item = ({ address, name, kind }) =>
      el("li", {}, el("a", { href: root + address }, name, " ", el("small", {}, kind)));
    function showMore() {
      show(matches, 5 * most);
      list.children[most].firstChild.focus();
    }
    const more =
      matches.length > most && el("li", {}, el("button", { type: "button", onclick: showMore }, "Show more"));
    put(list, matches.slice(0, most).map(item), more);
    status.textContent = matches.length
      ? counted(matches.length, "result")
      : `Nothing matches “${box.value.trim()}”.`;
  }

  async function search() {
    try {
      entries ??= await loadEntries();
      const words = wordsOf(box.value);
      results.hidden = !box.value.trim();
      show(words.length ? rankedMatches(words) : [], AT_A_TIME);
    } catch (error) {
      results.hidden = false;
      status.textContent = error.message;
    }
  }

  function onKey(event) {
    const stops = [box, ...list.querySelectorAll("a, button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops[stops.indexOf(document.activeElement) + step]?.focus();
    else if (event.key === "Escape") {
      box.focus();
      results.hidden = true;
    } else return;
    event.preventDefault();
  }

  async function openFirst(event) {
    event.preventDefault();
    await search();
    list.querySelector("a")?.click();
  }

  function closeUnlessInside(event) {
    if (!event.composedPath().includes(form)) results.hidden = true;
  }

  box.oninput = box.onclick = search;
  form.onkeydown = onKey;
  form.onsubmit = openFirst;
  for (const type of ["click", "focusin", "hashchange"]) addEventListener(type, closeUnlessInside);
  document.querySelector("header").append(form);
}
