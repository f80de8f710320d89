// Drawing the grid of a word search, with a stroke through each word that is to be shown.
{
  const { svg, columnName } = lexmill;
  const HUGE_CELLS = 10_000;
  const STEPS = {
    E: [1, 0],
    SE: [1, 1],
    S: [0, 1],
    SW: [-1, 1],
    W: [-1, 0],
    NW: [-1, -1],
    N: [0, -1],
    NE: [1, -1],
  };

  /** Returns the SVG path of a word. One that runs off an edge goes on at the other, with a new stroke. */
  function wordPath({ word, x, y, direction, path }, width, height) {
    const directions = path?.split(" ") ?? Array([...word].length - 1).fill(direction);
    let [at, drawn] = [[x, y], `M${10 * x + 5} ${10 * y + 5}h0`];
    for (const [right, down] of directions.map((each) => STEPS[each])) {
      const next = [at[0] + right, at[1] + down];
      at = [(next[0] + width) % width, (next[1] + height) % height];
      drawn += `${at.join() === next.join() ? "L" : "M"}${10 * at[0] + 5} ${10 * at[1] + 5}h0`;
    }
    return drawn;
  }

  function drawGrid(grid, places) {
    const rows = grid.split("\n").map((row) => [...row]);
    const [width, height] = [rows[0].length, rows.length];
    // Giving each letter its own x suits any alphabet, but takes a browser too long for a huge grid.
    const isHuge = width * height > HUGE_CELLS;
    const across = isHuge
      ? { x: 5 * width, textLength: 10 * width - 5.8, class: "tiles" }
      : { x: rows[0].map((_, n) => 10 * n + 5).join(" ") };
    const text = (row, y) =>
      svg("text", { ...across, y: 10 * y + 7.4 }, row.join("").replaceAll(".", "\u00a0"));
    const strokes = places.map((place) => wordPath(place, width, height));
    const labels = [
      rows[0].map((_, n) => svg("text", { x: 10 * n + 5, y: -2 }, columnName(n))),
      rows.map((_, n) => svg("text", { x: -4.5, y: 10 * n + 6.5 }, n + 1)),
    ];
    return svg(
      "svg",
      {
        class: "board grid",
        role: "group",
        "aria-label": `A grid of ${width} by ${height} letters`,
        viewBox: `-9 -8 ${10 * width + 9} ${10 * height + 9}`,
        style: width > 30 && `min-width:${width}rem`,
      },
      svg("g", { class: "labels", "aria-hidden": "true" }, labels),
      (isHuge ? [strokes.join("")] : strokes).map((d) => svg("path", { d })),
      rows.map(text),
    );
  }

  Object.assign(lexmill, { drawGrid });
}
