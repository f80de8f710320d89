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

  function checkGuess(guess) {
    const [isRight, why] = view.judge(guess);
    put(byId("judged"), why);
    recordTry(isRight);
    if (!isRight) return;
    // The board that had the focus is about to be replaced.
    if (byId("board").contains(document.activeElement)) byId(puzzle.next ? "next" : "reveal").focus();
    showPuzzle(true);
  }

  /** Copies an answer to an open puzzle. Where the browser forbids that, it is left selected. */
  async function copyAnswer(field) {
    field.select();
    try {
      await navigator.clipboard.writeText(field.value);
      put(byId("judged"), "Copied. It is not checked, and nothing was sent.");
    } catch {
      put(byId("judged"), "It is selected, for you to copy.");
    }
  }

  function submit(event) {
    event.preventDefault();
    const field = byId("guess");
    if (view.judge) return checkGuess(field.value);
    if (!view.type) return copyAnswer(field);
    view.type(field.value);
    field.select();
  }

  /** What a view may do to the page, as the reader plays. */
  const page = {
    submit: () => byId("guessing").hidden || byId("guessing").requestSubmit(),
    offer(move) {
      byId("guess").value = move ?? "";
      put(byId("judged"));
    },
    tell(remark, answer) {
      put(byId("judged"), remark);
      if (!answer || !puzzle.is_open) return;
      const field = el("input", {
        class: "tiles",
        readonly: "",
        value: answer,
        "aria-label": "Your answer so far",
      });
      const copy = el("button", { onclick: () => copyAnswer(field) }, "Copy");
      put(byId("progress"), view.progress, el("p", { class: "entry" }, field, copy));
    },
  };

  /** Lists the puzzle's problems. Only the private site knows of them, so only it may say there are none. */
  function showProblems(problems) {
    const list = problems.length > 0 && [el("h3", {}, "Faults"), el("ul", {}, problems.map(drawProblem))];
    put(byId("faults"), list || el("p", { class: "note" }, "No faults were found."));
  }

  function openPuzzle(found) {
    [puzzle, view] = [found, lexmill.puzzleViews[found.kind](found, page)];
    if (puzzle.is_open) view = { ...view, answer: null, judge: null };
    setTitle(puzzle.puzzle, [
      puzzle.kind[0].toUpperCase() + puzzle.kind.slice(1),
      puzzle.difficulty && `difficulty ${puzzle.difficulty} of 5`,
      puzzle.solvers && `${puzzle.best} of ${counted(puzzle.solvers, "solver")} found the best`,
      byId("faults") && puzzle.source,
    ]);
    const origin = puzzle.origin && el("p", {}, el("a", { href: puzzle.origin }, "See it in its game"));
    put(byId("task"), view.task, origin);
    put(byId("progress"), view.progress);
    if (byId("faults")) showProblems(puzzle.problems ?? []);
    byId("withheld").hidden = !puzzle.is_open;
    byId("deadline").textContent = puzzle.closes ? `The last day to answer is ${puzzle.closes}.` : "";
    byId("steps").hidden = puzzle.count === 1;
    byId("count").textContent = `of ${puzzle.count.toLocaleString("en")}`;
    Object.assign(byId("number"), { max: puzzle.count, value: puzzle.number });
    for (const id of ["previous", "next"]) byId(id).setAttribute("aria-disabled", puzzle[id] === null);
    byId("guessing").hidden = !view.judge && !view.type && !(puzzle.is_open && view.example);
    byId("guess").placeholder = view.example ? `Such as ${view.example}` : "Your answer";
    byId("submit").textContent = view.judge || view.type ? "Check" : "Copy";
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
  byId("guessing").onsubmit = submit;
  byId("guess").oninput = () => view.clear?.();
  bindKeys({ ArrowLeft: previous, ArrowRight: next });
  followAddress("Puzzle", openPuzzle);
}
