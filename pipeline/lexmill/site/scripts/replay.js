// A game's lines, and what follows from them: boards, racks, totals, chances and CGP. Nothing here draws.
{
  const { emptyBoard, boardAfter, writeBoard } = lexmill;
  const isTurn = ({ kind }) => ["play", "pass", "exchange"].includes(kind);

  /** A state is the board, the totals and the scoreless turns in a row. A withdrawn play is never laid. */
  function stateAfter({ board, totals, scoreless }, line) {
    const stands = line.kind === "play" && !line.withdrawn;
    return {
      board: stands && board ? boardAfter(board, line.move) : board,
      totals: totals.map((total, n) => (n + 1 === line.seat ? (line.total ?? total + line.score) : total)),
      scoreless: stands ? 0 : scoreless + isTurn(line),
    };
  }

  /** The lines of the log, each with the states `before` and `after` it. Only turns have a `number`. */
  function replay(game) {
    const byTurn = (rows = []) => new Map(rows.map((row) => [row.turn, row]));
    const [extras, notes, reviews] = [game.extras, game.notes, game.reviews].map((rows) => byTurn(rows));
    let state = {
      board: game.layout && emptyBoard(game.layout),
      totals: game.seats.map(() => 0),
      scoreless: 0,
    };
    let turns = 0;
    return (game.turns ?? []).map((row) => {
      const line = { ...row, ...extras.get(row.turn), review: reviews.get(row.turn), before: state };
      line.note = notes.get(row.turn)?.note;
      line.made = { play: line.move, pass: "-", exchange: `-${line.tiles ?? ""}` }[line.kind];
      if (line.best_move === "=") line.best_move = line.move;
      if (line.best_equity_move === "=") line.best_equity_move = line.best_move;
      state = stateAfter(state, line);
      return Object.assign(line, { after: state, number: isTurn(line) ? ++turns : null });
    });
  }

  const bestMove = (line) => line.review?.best_move ?? line.best_equity_move ?? line.best_move;

  /** What a player holds at a line is what the log next says that they hold. */
  function rackOf(lines, at, seat) {
    const tellsRack = (line) => line.seat === seat && (isTurn(line) || line.kind === "end_rack");
    return lines.slice(at - 1).find(tellsRack)?.rack ?? "";
  }

  /** Before the turn at this line, or the next turn, or else at the end. The other racks are unknown. */
  function cgpOf(game, lines, at) {
    const turn = lines.slice(at - 1).find(isTurn);
    const { board, totals, scoreless } = turn?.before ?? lines.at(-1).after;
    const seat = turn?.seat ?? 1;
    const others = [...totals.slice(seat), ...totals.slice(0, seat - 1)];
    if (!others.length) others.push(0); // CGP has two players at least
    const racks = (turn?.rack ?? "") + "/".repeat(others.length);
    const scores = [totals[seat - 1], ...others].join("/");
    return [writeBoard(board), racks, scores, scoreless, game.operations].join(" ").trim();
  }

  /** The first player's after the move made; null if it is not reviewed. */
  function winChance({ review, seat }) {
    if (!review || review.win_lost === null) return null;
    const own = review.win_chance - review.win_lost;
    return seat === 1 ? own : 1 - own;
  }

  /** After each line, for the first player: the chance to win if half the turns have one, else the lead. */
  function fortunes(lines) {
    const chances = lines.map(winChance);
    const known = chances.filter((chance) => chance !== null).length;
    if (!known || 2 * known < lines.filter(isTurn).length) {
      const lead = ([own, ...others]) => own - (others.length ? Math.max(...others) : 0);
      return { isChance: false, values: lines.map(({ after }) => lead(after.totals)) };
    }
    for (const n of chances.keys()) chances[n] ??= chances[n - 1] ?? 0.5;
    return { isChance: true, values: chances };
  }

  Object.assign(lexmill, { replay, bestMove, rackOf, cgpOf, fortunes });
}
