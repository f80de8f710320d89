// The page of word study: a player's missed bingos as flash cards. Its address is `#source=NAME`.
{
  const { el, put, byId, counted, joined, hashParam, address, followAddress, setTitle } = lexmill;
  const { turnAddress, setMenus, zyzzyvaText, ankiText, saveFile, hookText, blockedText } = lexmill;
  const number = (count) => count.toLocaleString("en");

  const byAlphagram = (a, b) => a.alphagram.localeCompare(b.alphagram, "en");
  const byProbability = (a, b) => a.length - b.length || a.rank - b.rank || byAlphagram(a, b);
  const byMisses = (a, b) => b.games - a.games || b.missed - a.missed || byProbability(a, b);
  const ORDERS = new Map(Object.entries({ alphagram: byAlphagram, missed: byMisses }));

  function makeCards(words, turns) {
    const turnsOf = Map.groupBy(turns, ({ word }) => word);
    for (const each of words) each.turns = turnsOf.get(each.word) ?? [];
    return Array.from(
      Map.groupBy(words, ({ signature }) => signature),
      ([alphagram, anagrams]) => {
        const { list, length, blocked, probability_rank: rank } = anagrams[0];
        const misses = anagrams.flatMap((each) => each.turns);
        const games = new Set(misses.map(({ game, game_item }) => `${game_item} ${game}`)).size;
        const id = `card-${list}-${alphagram}`;
        return { id, alphagram, words: anagrams, length, blocked, rank, games, missed: misses.length };
      },
    );
  }

  const drawTurn = (each) =>
    el(
      "a",
      { href: turnAddress(each) },
      `Turn ${each.turn_number}`,
      each.opponent && ` against ${each.opponent}`,
    );

  function drawWord({ word, front, back, definition, turns }) {
    const hooks = (tiles, side) => tiles && el("small", { title: `${side} hooks` }, hookText(tiles));
    const parts = [hooks(front, "Front"), el(turns.length ? "b" : "span", {}, word), hooks(back, "Back")];
    const links = turns.length > 0 && el("p", {}, joined(turns.map(drawTurn), " · "));
    return el(
      "li",
      {},
      el("span", { class: "tiles" }, joined(parts, " ")),
      definition && el("p", {}, definition),
      links,
    );
  }

  function drawCard({ id, alphagram, words, blocked, rank, games, missed }) {
    const often = missed === 1 ? "missed once" : `missed ${missed} times in ${counted(games, "game")}`;
    const facts = [counted(words.length, "word"), rank && `probability ${number(rank)}`, often];
    const question = [el("span", { class: "tiles" }, alphagram), " ", el("small", {}, joined(facts, " · "))];
    const answers = [words.map(drawWord), blocked > 0 && el("li", {}, el("p", {}, blockedText(blocked)))];
    const parts = [el("summary", {}, question), el("ul", { class: "answers" }, answers)];
    // Back from a game returns to the card that led there.
    const onclick = (event) => void (event.target.closest("a") && history.replaceState({ card: id }, ""));
    return el("li", {}, el("details", { id, open: byId("answers").checked && "", onclick }, parts));
  }

  function describeList({ lexicon, is_stand_in, has_index, left_out }) {
    const standIn = `These games’ own word list is not at hand, so ${lexicon}, which comes with lexmill, stands in
      for it. Some of these words and hooks may not be good in your list, and newer ones are missing.`;
    const why = has_index ? "the word may offend" : "this report was made without the word list’s index";
    return [
      is_stand_in && el("p", { class: "stand-in" }, standIn),
      left_out > 0 &&
        el("p", { class: "note" }, `Not shown: ${counted(left_out, "missed bingo")}, because ${why}.`),
    ];
  }

  function drawList(player, list) {
    const length = Number(byId("length").value);
    const cards = list.cards.filter((card) => !length || card.length === length);
    cards.sort(ORDERS.get(byId("order").value) ?? byProbability);
    function saver(program, write) {
      const onclick = () =>
        saveFile(`${player.source} ${list.lexicon} ${program}`, write(cards, list.lexicon));
      return el("button", { type: "button", onclick }, `Download for ${program}`);
    }
    const hasNamesake = player.lists.some((other) => other !== list && other.lexicon === list.lexicon);
    const size = `${counted(cards.length, "alphagram")}, from ${counted(list.judged, "judged turn")}.`;
    const savers = cards.length > 0 && [saver("Zyzzyva", zyzzyvaText), saver("Anki", ankiText)];
    return el(
      "section",
      {},
      el("h2", {}, `By the word list ${list.lexicon}`, hasNamesake && `, with ${list.rules} rules`),
      describeList(list),
      el("p", { class: "saving" }, el("span", {}, size), savers),
      cards.length > 0 && el("ul", { class: "cards" }, cards.map(drawCard)),
    );
  }

  function describeCoverage({ judged, logged, games, misses }) {
    const found = misses
      ? `On ${number(misses)} of them, a bingo was the best move and none was played.`
      : "They show no missed bingo to study.";
    return `Of ${counted(logged, "logged turn")}, ${number(judged)} could be judged, in ${counted(games, "game")}. ${found}`;
  }

  function drawLists(player) {
    setMenus("order", "length");
    byId("answers").checked = hashParam("answers") !== null;
    put(
      byId("lists"),
      player.lists.map((list) => drawList(player, list)),
    );
    const left = byId(history.state?.card);
    left?.setAttribute("open", "");
    left?.firstChild.focus();
  }

  function openPlayer(player) {
    for (const each of player.lists) {
      const own = (rows = []) => rows.filter(({ list }) => list === each.list);
      each.cards = makeCards(own(player.words), own(player.turns));
    }
    const lengths = new Set(player.lists.flatMap(({ cards }) => cards.map((card) => card.length)));
    const option = (length) => el("option", { value: length }, `${length} letters`);
    put(byId("length"), el("option", { value: "" }, "All"), [...lengths].sort((a, b) => a - b).map(option));
    byId("controls").hidden = !lengths.size;
    byId("coverage").textContent = describeCoverage(player);
    setTitle(["Word study: ", el("a", { href: player.page }, player.source)], []);
    return () => drawLists(player);
  }

  /** Puts the choices in the address, so that a bookmark and Back keep them. */
  byId("controls").onchange = () => {
    const [order, length] = [byId("order").value, byId("length").value];
    const answers = byId("answers").checked && "shown";
    location.replace(address({ source: hashParam("source"), order, length, answers }));
  };
  followAddress("Word study", openPlayer, "judged turns of a player");
}
