// The game viewer. Its address is `#source=PATH&item=N&at=LINE&show=MOVES`, and `show=best` is the best move.
{
  const { el, put, byId, joined, counted, asked, address, follow, entitle, onStep, drawProblem } = lexmill;
  const { drawBoard, boardAfter, drawRack, tilesTaken, replay, bestMove, rackOf, cgpOf } = lexmill;
  const { offered, drawVerdict, drawChart, drawMoves } = lexmill;
  let game;
  let lines;

  const within = (at) => Math.min(Math.max(1, Math.round(at) || 1), lines.length);
  const currentLine = () => within(Number(asked("at")));
  const addressOf = (at, show) => address({ source: game.source, item: game.item, at, show });
  const playerLink = ({ player, page }) => (page ? el("a", { href: page }, player) : player);
  const eventLink = () => game.event_page && el("a", { href: game.event_page }, game.event);
  const wantsBest = () => asked("show") === "best";

  /** A step replaces the last entry of the history, so that Back leaves the game. A jump adds one. */
  function go(at, how = "replace", showsBest = wantsBest()) {
    if (lines.length) location[how](addressOf(within(at), showsBest && "best"));
  }

  function describe() {
    const result = game.finished
      ? game.seats.map(({ score }) => score).join("–")
      : "unfinished, so not counted";
    const round = game.round?.replace(/(^| )(\d+)$/, "$1round $2");
    entitle(joined(game.seats.map(playerLink), " vs "), [result, eventLink(), round, game.when]);
    const original =
      game.duplicate_of &&
      el("a", { href: address({ source: game.duplicate_of, item: game.duplicate_item }) }, game.duplicate_of);
    const sentences = [
      original && ["This is the same game as ", original, ", which counts in its place."],
      !lines.length && "The log has no moves.",
      !game.layout && game.variant === "gcg" && "It could not be replayed, so there is no board.",
    ];
    put(byId("status"), joined(sentences, " "));
    const sources = [
      `File: ${game.source}`,
      game.lexicon && `word list: ${game.lexicon}`,
      game.leaves && `leaves: ${game.leaves}`,
    ];
    put(
      byId("about"),
      [game.title, game.description, game.note].map((text) => text && el("blockquote", {}, text)),
      el("p", { class: "note" }, joined(sources, "; ")),
      game.problems && el("ul", { class: "note" }, game.problems.map(drawProblem)),
    );
  }

  /** The moves to put on the board in place of the one made. */
  function movesShown(line) {
    if (wantsBest()) return bestMove(line) ? [bestMove(line)] : [];
    return asked("show") && offered(game, line).includes(asked("show")) ? asked("show").split(",") : [];
  }

  function drawSeats(line, move) {
    const drawSeat = (seat) => {
      const isMoving = seat.seat === line.seat;
      const rack = drawRack(
        rackOf(lines, line.turn, seat.seat),
        isMoving ? tilesTaken(line.before.board, move) : [],
        game.points,
      );
      const total = el("b", {}, (move === line.made ? line.after : line.before).totals[seat.seat - 1]);
      return el(
        "div",
        { class: isMoving && "moving" },
        el("span", { class: "name" }, playerLink(seat)),
        total,
        game.variant === "gcg" && rack,
      );
    };
    put(byId("seats"), game.seats.map(drawSeat));
  }

  function drawCaption(line) {
    const [mover, others] = [game.seats[line.seat - 1], game.seats.filter(({ seat }) => seat !== line.seat)];
    const against = others.length > 0 && ` against ${others.map(({ player }) => player).join(", ")}`;
    const bag = Number.isInteger(line.bag) && el("small", {}, ` ${counted(line.bag, "tile")} in the bag`);
    return put(
      byId("caption"),
      line.number && `Turn ${line.number}: `,
      mover.player,
      against,
      game.event && ` (${game.event})`,
      bag,
    );
  }

  function show(marks) {
    const line = lines[currentLine() - 1];
    const moves = movesShown(line);
    const link = (own, text) =>
      el(
        "a",
        { href: addressOf(line.turn, own.join()), "aria-current": own.join() === moves.join() && "true" },
        text,
      );
    if (game.layout) {
      put(
        byId("board"),
        drawBoard(
          game.layout,
          moves.slice(0, -1).reduce(boardAfter, line.before.board),
          moves.at(-1) ?? line.move,
          game.points,
        ),
      );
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
    for (const mark of marks) mark(line.turn);
  }

  function open(found) {
    game = {
      seats: [],
      ...found,
      points: found.values && new Map(found.values.split(" ").map((each) => each.split(":"))),
    };
    lines = replay(game);
    describe();
    byId("play").hidden = !lines.length;
    for (const id of ["board", "position", "best"]) byId(id).hidden = !game.layout;
    byId("slider").max = lines.length;
    if (!lines.length) return null;
    const marks = [drawChart(game, lines, (at) => go(at, "assign")), drawMoves(game, lines, addressOf)];
    return () => show(marks);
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
  onStep({
    Home: actions.first,
    ArrowLeft: actions.previous,
    ArrowRight: actions.next,
    End: actions.last,
    b: actions.best,
  });
  follow("Game", open);
}
