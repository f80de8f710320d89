// The puzzle viewer. Its address is `#source=PATH&item=N`. The puzzles of one file make a quiz.
{
  const { el, put, byId, counted, address, followAddress, setTitle, bindKeys, drawProblem } = lexmill;
  const firstTries = new Map(); // by file, then by item: whether it was right
  let puzzle;
  let view;

  /** Records the first try at the current puzzle, unless `isRight` is null, and shows the tally. */
  function recordTry(isRight) {
    if (!firstTries.has(puzzle.source)) firstTries.set(puzzle.source, new Map());
    const tries = firstTries.get(puzzle.source);
    if (isRight !== null && !tries.has(puzzle.item)) tries.set(puzzle.item, isRight);
    const right = [...tries.values()].filter(Boolean).length;
    byId("tally").textContent =
      tries.size && puzzle.count > 1 ? `Right at the first try: ${right} of ${tries.size}.` : "";
  }

  /** Draws the puzzle, with its answer if `solved`. Until then the answer is not in the page. */
  function showPuzzle(solved) {
    put(byId("board"), view.picture(solved));
    put(byId("answer"), solved && view.answer);
    byId("reveal").setAttribute("aria-expanded", solved);
    byId("reveal").textContent = solved ? "Hide the answer" : "Show the answer";
    recordTry(solved && view.judge ? false : null);
  }

  function checkGuess(event) {
    event.preventDefault();
    const [isRight, why] = view.judge(byId("guess").value);
    byId("judged").textContent = why;
    recordTry(isRight);
    if (isRight) showPuzzle(true);
  }

  /** Lists the puzzle's problems. Only the private site knows of them, so only it may say there are none. */
  function showProblems(problems) {
    const list = problems.length > 0 && [el("h3", {}, "Faults"), el("ul", {}, problems.map(drawProblem))];
    put(byId("faults"), list || el("p", { class: "note" }, "No faults were found."));
  }

  function openPuzzle(found) {
    [puzzle, view] = [found, lexmill.puzzleViews[found.kind](found)];
    if (puzzle.is_open) view = { picture: view.picture, task: view.task };
    setTitle(puzzle.puzzle, [
      puzzle.kind[0].toUpperCase() + puzzle.kind.slice(1),
      puzzle.difficulty && `difficulty ${puzzle.difficulty} of 5`,
      puzzle.solvers && `${puzzle.best} of ${counted(puzzle.solvers, "solver")} found the best`,
      puzzle.source,
    ]);
    const origin = puzzle.origin && el("p", {}, el("a", { href: puzzle.origin }, "See it in its game"));
    put(byId("task"), view.task, origin);
    if (byId("faults")) showProblems(puzzle.problems ?? []);
    byId("withheld").hidden = !puzzle.is_open;
    byId("steps").hidden = puzzle.count === 1;
    byId("count").textContent = `of ${puzzle.count.toLocaleString("en")}`;
    Object.assign(byId("number"), { max: puzzle.count, value: puzzle.number });
    for (const id of ["previous", "next"]) byId(id).setAttribute("aria-disabled", puzzle[id] === null);
    byId("guessing").hidden = !view.judge;
    byId("reveal").hidden = !view.answer;
    byId("guess").value = byId("judged").textContent = "";
    showPuzzle(false);
  }

  const go = (item) => item !== null && location.assign(address({ source: puzzle.source, item }));
  const [previous, next] = [() => go(puzzle.previous), () => go(puzzle.next)];
  byId("previous").onclick = previous;
  byId("next").onclick = next;
  byId("number").onchange = ({ target }) => target.reportValidity() && go(target.valueAsNumber - 1);
  byId("reveal").onclick = ({ target }) => showPuzzle(target.getAttribute("aria-expanded") !== "true");
  byId("guessing").onsubmit = checkGuess;
  bindKeys({ ArrowLeft: previous, ArrowRight: next });
  followAddress("Puzzle", openPuzzle);
}
