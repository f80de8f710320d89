// A game's lines, and what follows from them: boards, racks, totals, chances and CGP. Nothing here draws.
{
  const { emptyBoard, boardAfter, writeBoard } = lexmill;
  const isTurn = ({ kind }) => ["play", "pass", "exchange"].includes(kind);

  /** The lines of the log, each with all that is known of it. Only turns have a `number`. */
  function replay(game) {
    const byTurn = (rows = []) => new Map(rows.map((row) => [row.turn, row]));
    const [extras, reviews] = [byTurn(game.extras), byTurn(game.reviews)];
    let [board, totals, turns, scoreless] = [
      game.layout && emptyBoard(game.layout),
      game.seats.map(() => 0),
      0,
      0,
    ];
    return (game.turns ?? []).map((row) => {
      const line = {
        ...row,
        ...extras.get(row.turn),
        review: reviews.get(row.turn),
        board,
        before: totals,
        scoreless,
      };
      line.made = { play: line.move, pass: "-", exchange: `-${line.tiles ?? ""}` }[line.kind];
      if (line.best_move === "=") line.best_move = line.move;
      if (line.best_equity_move === "=") line.best_equity_move = line.best_move;
      const stands = line.kind === "play" && !line.withdrawn;
      if (stands && board) board = boardAfter(board, line.move);
      if (isTurn(line)) scoreless = stands ? 0 : scoreless + 1;
      totals = totals.map((total, n) => (n + 1 === line.seat ? (line.total ?? total + line.score) : total));
      return Object.assign(line, { totals, number: isTurn(line) ? ++turns : null });
    });
  }

  const bestMove = (line) => line.review?.best_move ?? line.best_equity_move ?? line.best_move;

  /** What a player holds at a line is what they have at their next turn. */
  function rackOf(lines, at, seat) {
    const next = lines
      .slice(at - 1)
      .find((line) => line.seat === seat && (isTurn(line) || line.kind === "end_rack"));
    return next?.rack ?? "";
  }

  /** The position before the turn at this line, or the next one. The other racks are left unknown, as they were. */
  function cgpOf(game, lines, at) {
    const line = lines.slice(at - 1).find(isTurn) ?? {
      ...lines.at(-1),
      rack: "",
      before: lines.at(-1).totals,
    };
    const board = line.rack === "" && line.kind === "play" ? boardAfter(line.board, line.move) : line.board;
    const scores = [...line.before.slice(line.seat - 1), ...line.before.slice(0, line.seat - 1)];
    const racks = (line.rack ?? "") + "/".repeat(Math.max(1, scores.length - 1));
    return `${writeBoard(board)} ${racks} ${[...scores, 0].slice(0, Math.max(2, scores.length)).join("/")} ${line.scoreless} ${game.operations ?? ""}`.trim();
  }

  /** After each line, for the first player: the chance to win where half the turns are reviewed, else the lead. */
  function fortunes(lines) {
    const chanceOf = ({ review, seat }) => {
      const chance = review?.win_chance - review?.win_lost;
      return review?.win_lost === null ? NaN : seat === 1 ? chance : 1 - chance;
    };
    const chances = lines.map(chanceOf);
    const known = chances.filter((chance) => !Number.isNaN(chance)).length;
    if (known && 2 * known >= lines.filter(isTurn).length) {
      let last = 0.5;
      const carried = (chance) => {
        if (!Number.isNaN(chance)) last = chance;
        return last;
      };
      return { isChance: true, values: chances.map(carried) };
    }
    return {
      isChance: false,
      values: lines.map(({ totals: [own, ...others] }) => own - Math.max(...(others.length ? others : [0]))),
    };
  }

  Object.assign(lexmill, { replay, bestMove, rackOf, cgpOf, fortunes });
}
