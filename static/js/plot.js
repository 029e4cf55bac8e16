// Plots precision against recall, over curves of equal F. The table above it holds the same figures.

const { axes, points } = JSON.parse(document.getElementById("plot-data").textContent);
const section = document.querySelector("[data-plot]");
const theme = getComputedStyle(document.body);
const { format } = new Intl.NumberFormat(document.documentElement.lang, { style: "percent", maximumFractionDigits: 1 });
const percent = (rate) => format(rate + 1e-12); // a half that a float holds as …4999 is rounded up, as in the table
const STEPS = 40;

const curves = [0.2, 0.4, 0.6, 0.8].map((f) => {
  const least = f / (2 - f);
  const data = Array.from({ length: STEPS + 1 }, (_, step) => least + (1 - least) * (step / STEPS) ** 2)
    .map((x) => ({ x, y: Math.min(1, (f * x) / (2 * x - f)) }));
  return { f, data, showLine: true, pointRadius: 0, pointHitRadius: 0, pointHoverRadius: 0, borderWidth: 1, borderColor: "#c4c8cd" };
});

const captions = {
  id: "captions",
  afterDatasetsDraw({ ctx, scales: { x, y } }) {
    const write = (text, at, shift) => ctx.fillText(text, x.getPixelForValue(at.x) + shift, y.getPixelForValue(at.y) + shift * 2);
    Object.assign(ctx, { font: `11px ${theme.fontFamily}`, textAlign: "right", textBaseline: "middle", fillStyle: theme.getPropertyValue("--muted") });
    for (const { f, data } of curves) write(`${axes.curve} ${percent(f)}`, data.at(-1), -5);
    Object.assign(ctx, { font: `600 11px ${theme.fontFamily}`, textAlign: "center", fillStyle: "#fff" });
    // Points are drawn from last to first, so a number is left out where a better run's point would cover it.
    const drawn = [];
    for (const point of points.toSorted((a, b) => a.rank - b.rank)) {
      const [left, top] = [x.getPixelForValue(point.x), y.getPixelForValue(point.y)];
      if (drawn.every((other) => Math.hypot(other.left - left, other.top - top) > 12)) write(point.rank ?? "", point, 0);
      drawn.push({ left, top });
    }
  },
};

const axis = (text) => ({ min: 0, max: 1, title: { display: true, text }, grid: { color: "#f0eee9" }, ticks: { stepSize: 0.2, callback: percent } });

section.hidden = false;
await document.fonts.ready;
new Chart(section.querySelector("canvas"), {
  type: "scatter",
  data: {
    datasets: [
      {
        data: points.toSorted((a, b) => b.rank - a.rank),
        pointRadius: 10,
        pointHoverRadius: 12,
        clip: false,
        borderColor: "#fff",
        backgroundColor: ({ raw }) => theme.getPropertyValue(raw?.rank === 1 ? "--accent" : "--blue"),
      },
      ...curves,
    ],
  },
  plugins: [captions],
  options: {
    animation: false,
    maintainAspectRatio: false,
    locale: document.documentElement.lang,
    layout: { padding: { top: 12, right: 12 } },
    scales: { x: axis(axes.x), y: axis(axes.y) },
    plugins: {
      legend: { display: false },
      tooltip: {
        displayColors: false,
        filter: ({ datasetIndex }) => datasetIndex === 0,
        callbacks: { label: ({ raw }) => [raw.name.join(" · "), `${axes.y} ${percent(raw.y)}, ${axes.x} ${percent(raw.x)}`] },
      },
    },
  },
});
