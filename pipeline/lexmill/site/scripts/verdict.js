// What the game viewer says of one line of a log: the move made, the better ones, and the review.
{
  const { el, joined, counted, spelt, moveName, drawTable, percent, signed } = lexmill;
  const REMARKS = {
    phony: "The play was a phony.",
    lost_challenge: "The turn was lost to a challenge.",
    thrown_win: "It threw away a proved win.",
    thrown_draw: "It threw away a proved draw.",
  };

  function action(line) {
    const tiles = line.tiles && [" ", spelt(line.tiles)];
    return {
      play: line.move && moveName(line.move),
      pass: line.lost_challenge ? "Lost challenge" : "Pass",
      exchange: ["Exchange", tiles],
      withdrawn: "Challenged off",
      challenge_bonus: "Challenge bonus",
      end_rack: ["Tiles left", tiles],
      time_penalty: "Time penalty",
    }[line.kind];
  }

  const candidatesAt = (game, line) => (game.candidates ?? []).filter(({ turn }) => turn === line.turn);
  const bestLine = ({ review }) => review?.line?.split(",").map((move) => move.trim()) ?? [];

  /** `link` makes a link that puts some moves on the board, or the move made if there are none. */
  function choices(line, link) {
    const row = (label, move, worth) => move && [label, link([move], moveName(move)), worth];
    const rows = [
      ["Played", link([], action(line)), counted(line.score ?? 0, "point")],
      row("Best by equity", line.best_equity_move, `equity ${line.best_equity?.toFixed(1)}`),
      row("Highest score", line.best_move, counted(line.score + line.short, "point")),
      row("Missed bingo", line.best_bingo, counted(line.best_bingo_score ?? 0, "point")),
    ];
    const draw = ([label, ...cells]) => [el("dt", {}, label), cells.map((cell) => el("dd", {}, cell))];
    return el("dl", { class: "choices" }, rows.filter(Boolean).map(draw));
  }

  function grade(game, line) {
    if (!line.number || game.variant === "plus") return null;
    if (line.lost_challenge) return "This pass was most likely a lost challenge, so it is no miss.";
    if (line.equity_lost !== null)
      return line.equity_lost
        ? el("b", {}, `Equity lost: ${line.equity_lost.toFixed(1)}.`)
        : "No equity lost.";
    if (line.short === null) return game.layout && "Not graded, which takes the full rack.";
    // As in `turns.points_missed`, a play counts for what the board gives it, whatever the log says.
    const missed = line.score + line.short - (line.withdrawn ? 0 : (line.computed_score ?? line.score));
    return missed > 0 ? el("b", {}, `Points missed: ${missed}.`) : "Nothing scored more.";
  }

  function remarks(game, line) {
    const sentences = [
      grade(game, line),
      line.withdrawn && "The play was challenged off.",
      line.invalid_words && `Not in the word list: ${line.invalid_words}.`,
      Number.isInteger(line.computed_score) && `By the board it scores ${line.computed_score}.`,
    ];
    return el("p", {}, joined(sentences, " "));
  }

  function finding({ mistake, win_lost, spread_lost, method, exact, remark }) {
    const sentences = [
      mistake &&
        el(
          "b",
          { class: `mistake ${mistake}` },
          mistake === "none" ? "No mistake." : `A ${mistake} mistake.`,
        ),
      win_lost > 0 &&
        `Win chance lost: ${percent(win_lost)}${mistake === "none" ? ", too little to count" : ""}.`,
      spread_lost > 0 && `Points of spread lost: ${spread_lost}.`,
      REMARKS[remark],
      exact ? "Proved." : `Estimated by ${method === "endgame" ? "search" : "simulation"}.`,
    ];
    return el("p", {}, joined(sentences, " "));
  }

  function review(game, line, link) {
    const moves = bestLine(line);
    const steps = moves.map((move, n) => link(moves.slice(0, n + 1), moveName(move)));
    const candidate = ({ move, played, score, equity, win_chance, value }) => [
      [link([move], moveName(move)), played && el("small", {}, " played")],
      ...[score, equity?.toFixed(1), percent(win_chance), signed(value)],
    ];
    const candidates = candidatesAt(game, line).map(candidate);
    return [
      el("h3", {}, "Review"),
      finding(line.review),
      steps.length > 0 &&
        el("p", {}, "Best line: ", joined(steps, ", "), `, for a spread of ${signed(line.review.value)}.`),
      candidates.length > 0 &&
        drawTable("Candidates", ["Candidate", "Score", "Equity", "Win chance", "Spread"], candidates),
    ];
  }

  /** Every list of moves that the verdict offers, joined by commas. */
  function offered(game, line) {
    const candidates = candidatesAt(game, line).map(({ move }) => move);
    const steps = bestLine(line).map((_, n, moves) => moves.slice(0, n + 1).join());
    return [
      line.best_move,
      line.best_equity_move,
      line.best_bingo,
      line.review?.best_move,
      ...candidates,
      ...steps,
    ];
  }

  function drawVerdict(game, line, link) {
    return [
      line.number ? choices(line, link) : el("p", {}, action(line), ` ${signed(line.score) ?? ""}`),
      remarks(game, line),
      line.note && el("blockquote", {}, line.note),
      line.review && review(game, line, link),
    ];
  }

  Object.assign(lexmill, { action, offered, drawVerdict });
}
