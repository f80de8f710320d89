// The puzzle viewer. Its address is `#source=PATH&item=N`. The puzzles of one file make a quiz.
{
  const { el, put, byId, counted, address, follow, entitle, onStep, drawProblem, riddles } = lexmill;
  const firstTries = new Map(); // by file, then by item: whether it was right
  let puzzle;
  let riddle;

  function record(isRight) {
    if (!firstTries.has(puzzle.source)) firstTries.set(puzzle.source, new Map());
    const tries = firstTries.get(puzzle.source);
    if (isRight !== null && !tries.has(puzzle.item)) tries.set(puzzle.item, isRight);
    const right = [...tries.values()].filter(Boolean).length;
    byId("tally").textContent =
      tries.size && puzzle.count > 1 ? `Right at the first try: ${right} of ${tries.size}.` : "";
  }

  /** The answer is not in the page until it is asked for. */
  function show(solved) {
    put(byId("board"), riddle.picture(solved));
    put(byId("answer"), solved && riddle.answer);
    byId("reveal").setAttribute("aria-expanded", solved);
    byId("reveal").textContent = solved ? "Hide the answer" : "Show the answer";
    record(solved && riddle.judge ? false : null);
  }

  function check(event) {
    event.preventDefault();
    const [isRight, why] = riddle.judge(byId("guess").value);
    byId("judged").textContent = why;
    record(isRight);
    if (isRight) show(true);
  }

  /** Only the private site knows of faults, so only it may say that there are none. */
  function showFaults(faults) {
    put(
      byId("faults"),
      faults.length
        ? [el("h3", {}, "Faults"), el("ul", {}, faults.map(drawProblem))]
        : el("p", { class: "note" }, "No faults were found."),
    );
  }

  function open(found) {
    [puzzle, riddle] = [found, riddles[found.kind](found)];
    if (puzzle.is_open) riddle = { picture: riddle.picture, task: riddle.task };
    entitle(puzzle.puzzle, [
      puzzle.kind[0].toUpperCase() + puzzle.kind.slice(1),
      puzzle.difficulty && `difficulty ${puzzle.difficulty} of 5`,
      puzzle.solvers && `${puzzle.best} of ${counted(puzzle.solvers, "solver")} found the best`,
      puzzle.source,
    ]);
    put(
      byId("task"),
      riddle.task,
      puzzle.origin && el("p", {}, el("a", { href: puzzle.origin }, "See it in its game")),
    );
    if (byId("faults")) showFaults(puzzle.problems ?? []);
    byId("withheld").hidden = !puzzle.is_open;
    byId("steps").hidden = puzzle.count === 1;
    byId("count").textContent = `of ${puzzle.count.toLocaleString("en")}`;
    Object.assign(byId("number"), { max: puzzle.count, value: puzzle.number });
    for (const id of ["previous", "next"]) byId(id).setAttribute("aria-disabled", puzzle[id] === null);
    byId("guessing").hidden = !riddle.judge;
    byId("reveal").hidden = !riddle.answer;
    byId("guess").value = byId("judged").textContent = "";
    show(false);
  }

  const go = (item) => item !== null && location.assign(address({ source: puzzle.source, item }));
  const [previous, next] = [() => go(puzzle.previous), () => go(puzzle.next)];
  byId("previous").onclick = previous;
  byId("next").onclick = next;
  byId("number").onchange = ({ target }) => target.reportValidity() && go(target.valueAsNumber - 1);
  byId("reveal").onclick = ({ target }) => show(target.getAttribute("aria-expanded") !== "true");
  byId("guessing").onsubmit = check;
  onStep({ ArrowLeft: previous, ArrowRight: next });
  follow("Puzzle", open);
}
