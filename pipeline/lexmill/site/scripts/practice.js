// A player's mistakes, at `#source=NAME&kind=KIND&phase=PHASE`. `&quiz=N` sets the Nth of them on a board.
{
  const { el, put, byId, counted, joined, hashParam, address, followAddress, setTitle, bindKeys } = lexmill;
  const { readShardList, findIn, drawTable, tileText, moveName, drawBoard, drawRack, tilesTaken } = lexmill;
  const { replay, bestMove, positionAt, scoringOf, placeTiles, judgeMove, moveKey, withBrackets } = lexmill;
  const { scoreOf, turnAddress, setMenus } = lexmill;
  const gameShards = readShardList(byId("quiz").dataset.games);
  const firstTries = new Map(); // by mistake: whether it was right
  let chosen = [];

  const inWords = (id, name) => [...byId(id).options].find(({ value }) => value === name).text;
  const current = () => Math.min(Math.max(Math.round(Number(hashParam("quiz"))) || 0, 0), chosen.length);
  const addressOf = (quiz) =>
    address({ source: hashParam("source"), kind: byId("kind").value, phase: byId("phase").value, quiz });
  const isChosen = ({ mistake_kind, phase }) =>
    mistake_kind &&
    ["", mistake_kind].includes(byId("kind").value) &&
    ["", phase].includes(byId("phase").value);

  /** Each kind and phase keeps only its costliest, so a list of several ends where the first of them does. */
  function chooseMistakes({ mistakes = [], counts }) {
    const wanted = mistakes.filter(isChosen);
    const ends = counts.filter(isChosen).map(({ mistake_kind, phase, turns }) => {
      const own = wanted.filter((each) => each.mistake_kind === mistake_kind && each.phase === phase);
      return own.length < turns ? own.at(-1).place : Infinity;
    });
    return wanted.filter(({ place }) => place <= Math.min(...ends));
  }

  function drawList({ counts, judged }) {
    const total = counts.filter(isChosen).reduce((sum, { turns }) => sum + turns, 0);
    const listed =
      chosen.length < total ? `These are the ${chosen.length} costliest.` : "The costliest come first.";
    const found = `${counted(total, byId("kind").value || byId("phase").value ? "such mistake" : "mistake")} in ${counted(judged, "judged turn")}.`;
    put(byId("coverage"), joined([found, total > 1 && listed], " "));
    Object.assign(byId("start"), { href: addressOf(1), hidden: !total });
    const row = (each) => [
      [
        el("a", { href: turnAddress(each) }, moveName(each.played)),
        " ",
        el("small", {}, "from ", tileText(each.rack)),
      ],
      el("span", { class: `mistake ${each.mistake}` }, each.mistake),
      each.points_lost.toFixed(1),
      [inWords("kind", each.mistake_kind), " ", el("small", {}, inWords("phase", each.phase))],
      [each.opponent, " ", each.year && el("small", {}, each.year)],
    ];
    const headings = ["Played", "Mistake", "Points lost", "Kind and phase", "Against"];
    put(byId("mistakes"), total > 0 && drawTable("Mistakes", headings, chosen.map(row)));
  }

  /** Returns whether a guess is right, or null if that cannot be told, and why. */
  function judge(guess, game, line, setting) {
    const isGuess = (move) => moveKey(setting.board, move) === moveKey(setting.board, guess);
    if (isGuess(line.made)) return [false, "That is the move that was played."];
    const weighed = (game.candidates ?? []).filter(({ turn }) => line.review && turn === line.turn);
    const [[best], known] = [weighed, weighed.find(({ move }) => isGuess(move))];
    if (
      known &&
      known.win_chance === best.win_chance &&
      known.value === best.value &&
      known.equity === best.equity
    )
      return [true, "Right!"];
    if (known) return [false, "The review weighed that move, and preferred another."];
    const [answer, best_moves] = [bestMove(line), Infinity];
    const best_score = scoreOf(game, setting.board, answer);
    const [isRight, why] = judgeMove(guess, setting, { answer, best_score, best_moves, bag: line.bag }, []);
    return [isRight, isRight === false ? why.replace("the answer", "the best move found") : why];
  }

  function recordTry(mistake, isRight) {
    if (isRight !== null && !firstTries.has(mistake)) firstTries.set(mistake, isRight);
    const right = [...firstTries.values()].filter(Boolean).length;
    put(byId("tally"), firstTries.size > 0 && `Right at the first try: ${right} of ${firstTries.size}.`);
  }

  function showAnswer(mistake, game, line, { layout, board, rack, values }) {
    const [best, named] = [bestMove(line), (move) => moveName(withBrackets(board, move))];
    // The board that had the focus is about to be replaced.
    if (byId("board").contains(document.activeElement)) byId("next").focus();
    put(
      byId("board"),
      drawBoard(layout, board, best, values),
      drawRack(rack, tilesTaken(board, best), values),
    );
    const said = [
      ["The best move is ", el("b", {}, named(best)), ` for ${scoreOf(game, board, best)}.`],
      ["The move played was ", named(line.made), `, a ${mistake.mistake} mistake.`],
      el("a", { href: turnAddress(mistake) }, "See it in its game"),
    ];
    put(byId("answer"), el("p", {}, joined(said, " ")));
    byId("guessing").hidden = byId("reveal").hidden = true;
  }

  async function drawQuestion(number) {
    const mistake = chosen[number - 1];
    const game = await findIn(gameShards, { source: mistake.game, item: mistake.game_item });
    if (mistake !== chosen[current() - 1]) return;
    const lines = replay(game);
    const [line, { board, racks, seat, totals }] = [
      lines[mistake.turn - 1],
      positionAt(game, lines, mistake.turn),
    ];
    const setting = { ...scoringOf(game), board, rack: racks[seat - 1].tiles.join("") };
    const scores = [totals[seat - 1], ...totals.toSpliced(seat - 1, 1)].join("–");
    put(byId("task"), `${number} of ${chosen.length}: find the best move.`);
    put(
      byId("setting"),
      `Scores: ${scores}. ${counted(line.bag, "tile")} in the bag. Word list: ${game.lexicon}.`,
    );
    const { clear } = placeTiles(byId("board"), setting, {
      onMove: ({ move }) => Object.assign(byId("guess"), { value: move ?? "" }),
      onSubmit: () => byId("guessing").requestSubmit(),
    });
    byId("guess").oninput = clear;
    byId("guessing").onsubmit = (event) => {
      event.preventDefault();
      const [isRight, why] = judge(byId("guess").value, game, line, setting);
      put(byId("judged"), why);
      recordTry(mistake, isRight);
      if (isRight) showAnswer(mistake, game, line, setting);
    };
    byId("reveal").onclick = () => {
      recordTry(mistake, false);
      showAnswer(mistake, game, line, setting);
    };
    byId("guess").value = byId("judged").textContent = byId("answer").textContent = "";
    byId("guessing").hidden = byId("reveal").hidden = false;
    byId("previous").setAttribute("aria-disabled", number === 1);
    byId("next").setAttribute("aria-disabled", number === chosen.length);
    byId("leave").href = addressOf(0);
  }

  function openPlayer(player) {
    setTitle(["Mistakes: ", el("a", { href: player.page }, player.source)], []);
    firstTries.clear();
    return async () => {
      setMenus("kind", "phase");
      chosen = chooseMistakes(player);
      await (current() ? drawQuestion(current()) : drawList(player));
      [byId("listing").hidden, byId("quiz").hidden] = [current() > 0, !current()];
    };
  }

  const step = (by) => () =>
    current() && chosen[current() + by - 1] && location.replace(addressOf(current() + by));
  [byId("previous").onclick, byId("next").onclick] = [step(-1), step(1)];
  byId("controls").onchange = () => location.replace(addressOf(current() && 1));
  bindKeys({ ArrowLeft: step(-1), ArrowRight: step(1) });
  followAddress("Mistakes", openPlayer, "judged turns of a player");
}
