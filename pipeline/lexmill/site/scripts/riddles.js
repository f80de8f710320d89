// Each kind of puzzle as the viewer needs it: a `picture` with or without its answer, the `task`, the
// `answer` in words, and a `judge` of guesses if it takes any. A judge returns whether one is right, and why.
{
  const { el, joined, counted, readBoard, drawBoard, squaresOf, newTiles, drawRack, tilesTaken, drawGrid } =
    lexmill;
  const { spelt, columnName, moveName, drawTable, percent, signed } = lexmill;
  const MISFIT = Symbol();
  const LISTED_PLACES = 2000;

  const partOf = (shown, all, table) =>
    shown < all && `These are ${shown} of ${counted(all, "word")}. The table ${table} has them all.`;

  /** Equal for all ways to write a move: in any case, by either word of one tile, an opening across or down. */
  function essence(board, written) {
    const parts = written.toUpperCase().replace(/[()]/g, "").trim().split(/\s+/);
    if (parts[0].startsWith("-")) return [...parts.join("")].sort().join("");
    const move = (/\d/.test(parts[0]) ? parts : parts.slice(0, 2).reverse()).slice(0, 2).join(" ");
    const laid = newTiles(board, move);
    // A letter that is typed over another tile of the board, or off its edge, makes it no move at all.
    const fits = ({ x, y, tile }) =>
      ["", tile].includes(board[y]?.[x]?.toUpperCase()) || (tile === "." && board[y]?.[x]);
    if (!squaresOf(move).every(fits)) return MISFIT;
    const as = (name) => laid.map(name).join();
    const ways = [as(({ x, y, tile }) => [x, y, tile])];
    if (!board.flat().some(Boolean)) ways.push(as(({ x, y, tile }) => [y, x, tile]));
    return ways.sort()[0];
  }

  const answerScoresMost = (board, { answer, best_score }, moves) =>
    !answer ||
    moves.some(({ move, score }) => score === best_score && essence(board, move) === essence(board, answer));

  /** As in marking a sheet: a top score is right, but beside a stated answer only with the same tiles. */
  function tiesWith(known, board, position, moves) {
    const taken = (move) => tilesTaken(board, move).sort().join();
    const isAlike = !position.answer || (position.bag > 0 && taken(known.move) === taken(position.answer));
    return known.score === position.best_score && isAlike && answerScoresMost(board, position, moves);
  }

  function judgeMove(guess, board, position, moves) {
    const meant = essence(board, guess);
    const known = moves.find(({ move }) => essence(board, move) === meant);
    const answer = position.answer ?? position.best_move;
    if (!meant)
      return [null, "Write a move as its square and its word, such as 8G CAT, or an exchange as -AEI."];
    if (meant === MISFIT) return [false, "That does not fit on the board there."];
    if (meant === essence(board, answer) || (known && tiesWith(known, board, position, moves)))
      return [true, "Right!"];
    if (known) return [false, `That scores ${known.score}, but it is not the answer.`];
    const tied = answerScoresMost(board, position, moves) && position.best_moves > moves.length;
    return [
      false,
      tied
        ? `Not one that is on record here, though ${position.best_moves} moves tie for the best.`
        : "That is not the answer.",
    ];
  }

  /** An open position has an empty `answer` if it states one, and no `best_move`. */
  function boardTask({ answer, tags, best_move }, isOpen) {
    if (answer !== null)
      return tags?.includes("endgame") ? "Find the one move that wins." : "Find the best move.";
    return best_move || isOpen ? "Find the highest-scoring play." : "This rack has no legal play.";
  }

  function board({ positions: [position], moves = [], candidates = [], reviews = [], is_open }) {
    const squares = readBoard(position.board);
    const answer = position.answer ?? position.best_move;
    const facts = [
      /[1-9]/.test(position.scores ?? "") && `Scores: ${position.scores.replaceAll("/", "–")}.`,
      Number.isInteger(position.bag) && `${counted(position.bag, "tile")} in the bag.`,
      `Word list: ${position.lexicon}.`,
      position.invalid_words && `On the board, but not in that list: ${position.invalid_words}.`,
    ];
    const sentences = [
      position.answer && ["The answer is ", el("b", {}, moveName(answer)), "."],
      position.best_move && [
        "The highest score is ",
        el("b", {}, spelt(position.best_move)),
        ` for ${position.best_score}.`,
      ],
      position.best_moves > 1 && `${position.best_moves} moves tie for it.`,
      position.best_equity_move && [
        "The best by equity is ",
        moveName(position.best_equity_move),
        ` (${position.best_equity.toFixed(1)}).`,
      ],
      reviews[0]?.line && [
        "The best line is ",
        spelt(reviews[0].line),
        `, for a spread of ${signed(reviews[0].value)}.`,
      ],
      position.tags && `Tags: ${position.tags}.`,
    ];
    const row = ({ move, score, equity, win_chance }) => [
      moveName(move),
      score,
      equity?.toFixed(1),
      percent(win_chance),
    ];
    const table = (label, rows) =>
      rows.length > 1 && drawTable(label, [label, "Score", "Equity", "Win chance"], rows.map(row));
    return {
      picture: (solved) => [
        drawBoard(position.layout, squares, solved ? answer : null),
        drawRack(position.rack, solved ? tilesTaken(squares, answer) : []),
      ],
      task: [el("h2", {}, boardTask(position, is_open)), el("p", { class: "note" }, joined(facts, " "))],
      answer: answer && [
        el("p", {}, joined(sentences, " ")),
        table("Top moves", moves),
        table("Reviewed", candidates),
      ],
      judge: answer && ((guess) => judgeMove(guess, squares, position, moves)),
    };
  }

  function rack({ rack_words, words: count }) {
    const words = [...rack_words].sort((a, b) => b.score - a.score);
    const [best] = words;
    function judge(guess) {
      const known = words.find(({ word }) => word === guess.trim().toUpperCase());
      if (known)
        return known.score === best.score
          ? [true, "Right!"]
          : [false, `That scores ${known.score}; there is better.`];
      return [false, `That is not among the best ${counted(words.length, "word")}.`];
    }
    const rows = words.map(({ word, extra, score }) => [spelt(word), spelt(extra), score]);
    return {
      picture: () => drawRack(best.rack),
      task: [
        el("h2", {}, "Find the highest-scoring word, with one more letter."),
        el("p", { class: "note" }, `Word list: ${best.lexicon}.`),
      ],
      answer: [
        drawTable("Words", ["Word", "Plus", "Score"], rows),
        el("p", { class: "note" }, partOf(words.length, count, "rack_words")),
      ],
      judge,
    };
  }

  function search({ searches: [{ grid, leftover, lexicon, message }], places = [] }) {
    const listed = [
      ...new Set(places.filter(({ entry, secret }) => entry && !secret).map(({ entry }) => entry)),
    ];
    const where = ({ x, y, direction, path }) =>
      x === null ? "not in the grid" : `${columnName(x)}${y + 1} ${path ?? direction}`;
    const rows = places
      .slice(0, LISTED_PLACES)
      .map((place) => [
        [place.entry ?? place.word, place.secret && el("small", {}, " secret")],
        where(place),
      ]);
    const list = el(
      "ul",
      { class: "words" },
      listed.map((entry) => el("li", {}, entry)),
    );
    return {
      picture: (solved) => drawGrid(grid, solved ? places.filter(({ x }) => x !== null) : []),
      task: listed.length
        ? [el("h2", {}, `Find ${counted(listed.length, "word")}.`), list]
        : el("h2", {}, `Find the words of the list ${lexicon}.`),
      answer: [
        rows.length > 0 && drawTable("Words", ["Word", "From"], rows),
        el("p", { class: "note" }, partOf(rows.length, places.length, "puzzle_words")),
        el(
          "p",
          { class: "note" },
          message ? ["The hidden message: ", spelt(message)] : leftover && ["Left over: ", spelt(leftover)],
        ),
      ],
    };
  }

  lexmill.riddles = { board, rack, "word search": search };
}
