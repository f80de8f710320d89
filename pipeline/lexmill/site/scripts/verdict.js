// The game viewer's verdict on one line of a log: the move made, the better ones, and the review.
{
  const { el, joined, counted, tileText, moveName, drawTable, percent, signed } = lexmill;
  const REMARKS = {
    thrown_win: "It threw away a proved win.",
    thrown_draw: "It threw away a proved draw.",
  };
  const KINDS = {
    missed_bingo: "a missed bingo",
    phony: "a phony",
    endgame: "in the endgame",
    pre_endgame: "in the pre-endgame",
    exchange: "whether and what to exchange",
    position: "the best move suits the board and the score better",
    score: "the best move scores more",
    leave: "the best move keeps better tiles",
  };

  function describeAction(line) {
    const tiles = line.tiles && [" ", tileText(line.tiles)];
    return {
      play: line.move && moveName(line.move),
      pass: line.lost_challenge ? "Pass or lost challenge" : "Pass",
      exchange: ["Exchange", tiles],
      withdrawn: "Challenged off",
      challenge_bonus: "Challenge bonus",
      end_rack: ["Tiles left", tiles],
      time_penalty: "Time penalty",
    }[line.kind];
  }

  const candidatesAt = (game, line) => (game.candidates ?? []).filter(({ turn }) => turn === line.turn);
  const bestLine = ({ review }) => review?.line?.split(",").map((move) => move.trim()) ?? [];

  /** Lists the move made and the better ones. `link` links to some moves, or with none to the move made. */
  function drawChoices(line, link) {
    const row = (label, move, worth) => move && [label, link([move], moveName(move)), worth];
    const rows = [
      ["Played", link([], describeAction(line)), counted(line.score ?? 0, "point")],
      line.review && row("Best by review", line.review.best_move, `wins ${percent(line.review.win_chance)}`),
      row("Best by equity", line.best_equity_move, `equity ${line.best_equity?.toFixed(1)}`),
      row("Highest score", line.best_move, counted(line.score + line.short, "point")),
      row("Highest bingo", line.best_bingo, counted(line.best_bingo_score ?? 0, "point")),
    ];
    const draw = ([label, ...cells]) => [el("dt", {}, label), cells.map((cell) => el("dd", {}, cell))];
    return el("dl", { class: "choices" }, rows.filter(Boolean).map(draw));
  }

  /** States the turn's one verdict, or why it has none. */
  function stateVerdict(game, line) {
    if (!line.number || game.variant === "plus") return null;
    if (line.lost_challenge) return "This pass was most likely a lost challenge, so it is no miss.";
    if (line.short === null)
      return game.layout && "Not graded, which takes a full rack and word list beyond doubt.";
    if (!line.mistake)
      return line.equity_lost === null ? null : "No verdict, as equity alone cannot settle this turn.";
    const lost = line.review ? line.review.win_lost || line.review.spread_lost : line.equity_lost;
    const none = lost ? "No clear mistake." : "No mistake.";
    const text = line.mistake === "none" ? none : `A ${line.mistake} mistake: ${KINDS[line.mistake_kind]}.`;
    return el("b", { class: `mistake ${line.mistake}` }, text);
  }

  /** Says what a graded turn lost by the best measure that it has, so that two cannot disagree. */
  function stateLoss(line) {
    if (line.short === null || line.lost_challenge) return null;
    if (line.review) return stateFinding(line.review);
    if (line.equity_lost !== null)
      return line.equity_lost ? `Equity lost: ${line.equity_lost.toFixed(1)}.` : "No equity lost.";
    // As in `turns.points_missed`, a play counts for what the board gives it, whatever the log says.
    const missed = line.score + line.short - (line.withdrawn ? 0 : (line.computed_score ?? line.score));
    return missed > 0 ? `Points missed: ${missed}.` : "Nothing scored more.";
  }

  function stateFinding({ mistake, win_lost, spread_lost, mean_spread_lost, method, exact, remark }) {
    const sentences = [
      win_lost > 0 &&
        `Win chance lost: ${percent(win_lost)}${mistake === "none" ? ", too little or too unsure to count" : ""}.`,
      spread_lost > 0 && `Points of spread lost: ${spread_lost}.`,
      mean_spread_lost > 0 &&
        mistake !== "none" &&
        `The result is much the same, but it loses about ${counted(Math.round(mean_spread_lost), "point")} of spread.`,
      REMARKS[remark],
      exact && method !== "endgame" && "It is proved that no move wins more often than the best.",
      exact
        ? method === "endgame" && "Proved."
        : `Estimated by ${method === "endgame" ? "search" : "simulation"}.`,
    ];
    return joined(sentences, " ");
  }

  function drawRemarks(game, line) {
    const sentences = [
      stateVerdict(game, line),
      line.number && stateLoss(line),
      line.withdrawn && "The play was challenged off.",
      line.invalid_words && `Not in the word list: ${line.invalid_words}.`,
      Number.isInteger(line.computed_score) && `By the board it scores ${line.computed_score}.`,
    ];
    return el("p", {}, joined(sentences, " "));
  }

  /** Says what the opponent's last move gave away, and how the player's own draw fell. */
  function drawRacks(game, line) {
    const read = game.reads?.find(({ turn }) => turn === line.turn);
    const rounded = (share) => `${Math.round(100 * share)}%`;
    const sentences = [
      read && [
        "The opponent probably holds ",
        read.tile === "?" ? "a blank" : tileText(read.tile),
        `: ${rounded(read.chance)}, against ${rounded(read.prior)} by chance.`,
      ],
      line.review.luck !== null && `Luck of the draw: ${signed(Math.round(line.review.luck))}.`,
    ];
    return sentences.some(Boolean) && el("p", {}, joined(sentences, " "));
  }

  /** Says which draws win for a play of a pre-endgame, and what the opponent does to the others. */
  function drawDraws(game, line, move) {
    const draws = (game.draws ?? []).filter((draw) => draw.turn === line.turn && draw.move === move);
    const describe = ([outcome, verb]) => {
      const alike = draws.filter((draw) => draw.outcome === outcome);
      if (outcome === "win" && alike.length === draws.length) return "wins with any draw";
      const byReply = [...new Set(alike.map(({ reply }) => reply))].map((reply) => {
        const tiles = alike.filter((draw) => draw.reply === reply).map((draw) => draw.tiles);
        return [tileText(tiles.join(" ")), reply && [" to ", moveName(reply)]];
      });
      return alike.length > 0 && [`${verb} with `, joined(byReply, ", ")];
    };
    const parts = Object.entries({ win: "wins", draw: "ties", loss: "loses" }).map(describe);
    const how = draws.every(({ proved }) => proved) ? " (proved)." : " (an estimate).";
    return draws.length > 0 && el("p", {}, moveName(move), " ", joined(parts, "; "), how);
  }

  function drawReview(game, line, link) {
    const moves = bestLine(line);
    const steps = moves.map((move, n) => link(moves.slice(0, n + 1), moveName(move)));
    const candidate = ({ move, played, score, equity, win_chance, value }) => [
      [link([move], moveName(move)), played && el("small", {}, " played")],
      ...[score, equity?.toFixed(1), percent(win_chance), signed(value)],
    ];
    const candidates = candidatesAt(game, line).map(candidate);
    return [
      el("h3", {}, "Review"),
      drawRacks(game, line),
      candidatesAt(game, line).map(({ move }) => drawDraws(game, line, move)),
      steps.length > 0 &&
        el("p", {}, "Best line: ", joined(steps, ", "), `, for a spread of ${signed(line.review.value)}.`),
      candidates.length > 0 &&
        drawTable("Candidates", ["Candidate", "Score", "Equity", "Win chance", "Spread"], candidates),
    ];
  }

  /** Returns every sequence of moves that the verdict links to, each joined by commas. */
  function linkedMoves(game, line) {
    const candidates = candidatesAt(game, line).map(({ move }) => move);
    const steps = bestLine(line).map((_, n, moves) => moves.slice(0, n + 1).join());
    const best = [line.best_move, line.best_equity_move, line.best_bingo, line.review?.best_move];
    return [...best, ...candidates, ...steps];
  }

  function drawVerdict(game, line, link) {
    return [
      line.number
        ? drawChoices(line, link)
        : el("p", {}, describeAction(line), ` ${signed(line.score) ?? ""}`),
      drawRemarks(game, line),
      line.note && el("blockquote", {}, line.note),
      line.review && drawReview(game, line, link),
    ];
  }

  Object.assign(lexmill, { describeAction, linkedMoves, drawVerdict });
}
