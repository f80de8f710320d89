// The game viewer. Its address is `#source=PATH&item=N&at=LINE&show=MOVES`, and `show=best` is the best move.
{
  const { el, put, byId, joined, counted, hashParam, address, followAddress, setTitle, bindKeys } = lexmill;
  const { drawBoard, boardAfter, drawRack, tilesTaken, replay, bestMove, rackOf, cgpOf } = lexmill;
  const { linkedMoves, drawVerdict, drawChart, drawMoves, drawProblem } = lexmill;
  let game;
  let lines;

  const clampLine = (at) => Math.min(Math.max(1, Math.round(at) || 1), lines.length);
  const currentLine = () => clampLine(Number(hashParam("at")));
  const addressOf = (at, show) => address({ source: game.source, item: game.item, at, show });
  const playerLink = ({ player, page }) => (page ? el("a", { href: page }, player) : player);
  const eventLink = () => game.event_page && el("a", { href: game.event_page }, game.event);
  const wantsBest = () => hashParam("show") === "best";

  /** Goes to a line. A step replaces the history's last entry, so Back leaves the game; a jump adds one. */
  function go(at, how = "replace", showsBest = wantsBest()) {
    if (lines.length) location[how](addressOf(clampLine(at), showsBest && "best"));
  }

  function drawSummary() {
    const scores = game.seats.map(({ score }) => score).join("–");
    const result = game.finished ? scores : "unfinished, so not counted";
    const round = game.round?.replace(/(^| )(\d+)$/, "$1round $2");
    setTitle(joined(game.seats.map(playerLink), " vs "), [result, eventLink(), round, game.when]);
    const original =
      game.duplicate_of &&
      el("a", { href: address({ source: game.duplicate_of, item: game.duplicate_item }) }, game.duplicate_of);
    const sentences = [
      original && ["This is the same game as ", original, ", which counts in its place."],
      !lines.length && "The log has no moves.",
      !game.layout && game.variant === "gcg" && "It could not be replayed, so there is no board.",
    ];
    put(byId("status"), joined(sentences, " "));
    const how = ["inferred", "assumed"].includes(game.lexicon_from) ? ` (${game.lexicon_from})` : "";
    const sources = [
      `File: ${game.source}`,
      game.lexicon && `word list: ${game.lexicon}${how}`,
      game.leaves && `leaves: ${game.leaves}`,
    ];
    put(
      byId("about"),
      [game.title, game.description, game.note].map((text) => text && el("blockquote", {}, text)),
      el("p", { class: "note" }, joined(sources, "; ")),
      game.problems && el("ul", { class: "note" }, game.problems.map(drawProblem)),
    );
  }

  /** Returns the moves that the address asks to see on the board in place of the move made. */
  function movesShown(line) {
    if (wantsBest()) return bestMove(line) ? [bestMove(line)] : [];
    const wanted = hashParam("show");
    return wanted && linkedMoves(game, line).includes(wanted) ? wanted.split(",") : [];
  }

  function drawSeats(line, move) {
    const drawSeat = (seat) => {
      const isMoving = seat.seat === line.seat;
      const taken = isMoving ? tilesTaken(line.before.board, move) : [];
      const rack =
        game.variant === "gcg" && drawRack(rackOf(lines, line.turn, seat.seat), taken, game.points);
      const name = el("span", { class: "name" }, playerLink(seat));
      const total = el("b", {}, (move === line.made ? line.after : line.before).totals[seat.seat - 1]);
      return el("div", { class: isMoving && "moving" }, name, total, rack);
    };
    put(byId("seats"), game.seats.map(drawSeat));
  }

  function drawCaption(line) {
    const [mover, others] = [game.seats[line.seat - 1], game.seats.filter(({ seat }) => seat !== line.seat)];
    const against = others.length > 0 && ` against ${others.map(({ player }) => player).join(", ")}`;
    const bag = Number.isInteger(line.bag) && el("small", {}, ` ${counted(line.bag, "tile")} in the bag`);
    const [turn, event] = [line.number && `Turn ${line.number}: `, game.event && ` (${game.event})`];
    return put(byId("caption"), turn, mover.player, against, event, bag);
  }

  /** Draws the line that the address names. `highlighters` point it out in the chart and the move list. */
  function showLine(highlighters) {
    const line = lines[currentLine() - 1];
    const moves = movesShown(line);
    const link = (own, text) => {
      const isShown = own.join() === moves.join();
      return el("a", { href: addressOf(line.turn, own.join()), "aria-current": isShown && "true" }, text);
    };
    if (game.layout) {
      const board = moves.slice(0, -1).reduce(boardAfter, line.before.board);
      put(byId("board"), drawBoard(game.layout, board, moves.at(-1) ?? line.move, game.points));
      byId("board").classList.toggle("missed", moves.length > 0 && moves[0] !== line.made);
      byId("cgp").value = cgpOf(game, lines, line.turn);
    }
    drawSeats(line, moves[0] ?? line.made);
    const focused = byId("verdict").contains(document.activeElement);
    put(byId("verdict"), drawVerdict(game, line, link));
    if (focused) byId("verdict").querySelector("[aria-current]")?.focus({ preventScroll: true });
    byId("slider").value = line.turn;
    byId("slider").setAttribute("aria-valuetext", drawCaption(line).textContent);
    byId("best").setAttribute("aria-pressed", wantsBest());
    byId("copied").textContent = "";
    for (const highlight of highlighters) highlight(line.turn);
  }

  /** Sets the page up for a game, and returns the function that draws its current line. */
  function openGame(found) {
    const points = found.values && new Map(found.values.split(" ").map((each) => each.split(":")));
    game = { seats: [], ...found, points };
    lines = replay(game);
    drawSummary();
    byId("play").hidden = !lines.length;
    for (const id of ["board", "position", "best"]) byId(id).hidden = !game.layout;
    byId("slider").max = lines.length;
    if (!lines.length) return null;
    const jump = (at) => go(at, "assign");
    const highlighters = [drawChart(game, lines, jump), drawMoves(game, lines, addressOf)];
    return () => showLine(highlighters);
  }

  async function copy() {
    byId("cgp").select();
    try {
      await navigator.clipboard.writeText(byId("cgp").value);
      byId("copied").textContent = "Copied.";
    } catch {
      byId("copied").textContent = "This browser will not copy it for you, but it is selected.";
    }
  }

  const actions = {
    first: () => go(1),
    previous: () => go(currentLine() - 1),
    next: () => go(currentLine() + 1),
    last: () => go(lines.length),
    best: () => go(currentLine(), "replace", !wantsBest()),
    copy,
  };
  for (const [id, act] of Object.entries(actions)) byId(id).onclick = act;
  byId("slider").oninput = (event) => go(Number(event.target.value));
  const { first, previous, next, last, best } = actions;
  bindKeys({ Home: first, ArrowLeft: previous, ArrowRight: next, End: last, b: best });
  followAddress("Game", openGame);
}
