// Each kind of puzzle as a view. It has a `picture` with or without its answer, the `task` and the `answer`
// in words. Typed text goes to its `judge` or its `type`, and may have an `example`.
// A judge returns whether a guess is right, or null if it cannot tell, and why.
{
  const { el, byId, joined, counted, readBoard, drawBoard, drawRack, tilesTaken, placeTiles, judgeMove } =
    lexmill;
  const { drawGrid, playWordSearch, tileText, columnName, moveName, drawTable, percent, signed } = lexmill;
  const LISTED_PLACES = 2000;
  const UNLISTED = "This page does not have every best word, so it cannot tell if that is one.";
  const RULES = new Map(Object.entries(JSON.parse(byId("puzzle").dataset.rules)));

  const note = (...text) => el("p", { class: "note" }, ...text);
  const truncationNote = (shown, all) => shown < all && `These are ${shown} of ${counted(all, "word")}.`;

  /** Returns the tiles' `values`, the `bonus` and the `rackSize` of a rule set, as far as they are known. */
  function scoringOf(name) {
    const rules = RULES.get(name);
    return rules ? { ...rules, values: new Map(Object.entries(rules.values)) } : {};
  }

  /** Returns the task. An open position has no `best_move`, and its `answer` is "" if it states one. */
  function boardTask({ answer, tags, best_move }, isOpen) {
    if (answer !== null)
      return tags?.includes("endgame") ? "Find the one move that wins." : "Find the best move.";
    return best_move || isOpen ? "Find the highest-scoring play." : "This rack has no legal play.";
  }

  function boardView({ positions: [position], moves = [], candidates = [], reviews = [], is_open }, page) {
    const squares = readBoard(position.board);
    const answer = position.answer ?? position.best_move;
    const { layout, rack } = position;
    const setting = { layout, board: squares, rack, ...scoringOf(position.rules) };
    const playing = el("div");
    const { clear } = placeTiles(playing, setting, {
      onMove: ({ move }) => page.offer(move),
      onSubmit: page.submit,
    });
    const facts = [
      /[1-9]/.test(position.scores ?? "") && `Scores: ${position.scores.replaceAll("/", "–")}.`,
      Number.isInteger(position.bag) && `${counted(position.bag, "tile")} in the bag.`,
      `Word list: ${position.lexicon}.`,
      position.invalid_words && `On the board, but not in that list: ${position.invalid_words}.`,
    ];
    const { best_move, best_score, best_moves, best_equity_move: byEquity, best_equity } = position;
    const { line, value } = reviews[0] ?? {};
    const sentences = [
      position.answer && ["The answer is ", el("b", {}, moveName(answer)), "."],
      best_move && ["The highest score is ", el("b", {}, tileText(best_move)), ` for ${best_score}.`],
      best_moves > 1 && `${best_moves} moves tie for it.`,
      byEquity && ["The best by equity is ", moveName(byEquity), ` (${best_equity.toFixed(1)}).`],
      line && ["The best line is ", tileText(line), `, for a spread of ${signed(value)}.`],
      position.tags && `Tags: ${position.tags}.`,
    ];
    const row = (one) => [moveName(one.move), one.score, one.equity?.toFixed(1), percent(one.win_chance)];
    const table = (label, rows) =>
      rows.length > 1 && drawTable(label, [label, "Score", "Equity", "Win chance"], rows.map(row));
    return {
      picture: (solved) =>
        solved
          ? [
              drawBoard(layout, squares, answer, setting.values),
              drawRack(rack, tilesTaken(squares, answer), setting.values),
            ]
          : playing,
      task: [el("h2", {}, boardTask(position, is_open)), note(joined(facts, " "))],
      answer: answer && [
        el("p", {}, joined(sentences, " ")),
        table("Top moves", moves),
        table("Reviewed", candidates),
      ],
      example: "8G CAT",
      judge: answer && ((guess) => judgeMove(guess, setting, position, [...moves, ...candidates])),
      clear,
    };
  }

  function anagramView(rack_words, count) {
    const [{ rack, rules, lexicon }] = rack_words;
    const words = rack_words.map(({ word }) => word);
    const miss = words.length < count ? [null, UNLISTED] : [false, "That is no answer."];
    return {
      picture: () => drawRack(rack, [], scoringOf(rules).values),
      task: [el("h2", {}, "Find a word that uses all of these tiles."), note(`Word list: ${lexicon}.`)],
      answer: [el("p", {}, words.join(", ")), note(truncationNote(words.length, count))],
      judge: (guess) => (words.includes(guess.trim().toUpperCase()) ? [true, "Right!"] : miss),
    };
  }

  function rackView({ rack_words, words: count }) {
    if (rack_words[0].anagram) return anagramView(rack_words, count);
    const words = [...rack_words].sort((a, b) => b.score - a.score);
    const [best] = words;
    function judge(guess) {
      const known = words.find(({ word }) => word === guess.trim().toUpperCase());
      if (!known && words.length < count && words.at(-1).score === best.score) return [null, UNLISTED];
      if (!known) return [false, `That is not among the best ${counted(words.length, "word")}.`];
      if (known.score === best.score) return [true, "Right!"];
      return [false, `That scores ${known.score}; there is better.`];
    }
    const rows = words.map(({ word, extra, score }) => [tileText(word), tileText(extra), score]);
    return {
      picture: () => drawRack(best.rack, [], scoringOf(best.rules).values),
      task: [
        el("h2", {}, "Find the highest-scoring word, with one more letter."),
        note(`Tiles may be left over. Word list: ${best.lexicon}.`),
      ],
      answer: [
        drawTable("Words", ["Word", "Plus", "Score"], rows),
        note(truncationNote(words.length, count)),
      ],
      judge,
    };
  }

  function wordSearchView({ searches: [{ grid, leftover, lexicon, message }], places = [], is_open }, page) {
    const play = playWordSearch(grid, places, is_open, page.tell);
    const where = ({ x, y, direction, path }) =>
      x === null ? "not in the grid" : `${columnName(x)}${y + 1} ${path ?? direction}`;
    const row = (one) => [[one.entry ?? one.word, one.secret && el("small", {}, " secret")], where(one)];
    const rows = places.slice(0, LISTED_PLACES).map(row);
    const hidden = message && ["The hidden message: ", tileText(message)];
    const task = play.count
      ? `Find ${counted(play.count, "word")}.`
      : `Find the words of the list ${lexicon}.`;
    const typing = is_open ? "type it with its first cell" : "type it";
    return {
      picture: (solved) =>
        solved
          ? drawGrid(
              grid,
              places.filter(({ x }) => x !== null),
            )
          : play.grid,
      task: [el("h2", {}, task), note(`Drag across a word, tap its first and last letter, or ${typing}.`)],
      progress: play.list,
      example: is_open ? "OTTER B3" : "OTTER",
      type: play.type,
      answer: [
        rows.length > 0 && drawTable("Words", ["Word", "From"], rows),
        note(truncationNote(rows.length, places.length)),
        note(hidden || (leftover && ["Left over: ", tileText(leftover)])),
      ],
    };
  }

  lexmill.puzzleViews = { board: boardView, rack: rackView, "word search": wordSearchView };
}
