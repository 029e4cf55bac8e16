// A slider over the curve of precision, recall and F1. It only reads figures that the server worked out.

const { axis, thresholds, series, ...marks } = JSON.parse(document.getElementById("threshold-data").textContent);
const section = document.querySelector("[data-threshold]");
const slider = section.querySelector("input");
const [thresholdFigure, ...figures] = section.querySelectorAll("[data-figure]");
const theme = getComputedStyle(document.body);
const locale = document.documentElement.lang;
const number = new Intl.NumberFormat(locale, { maximumFractionDigits: 6 });
// The nudge catches a half that a float holds as …4999, so that it is rounded up as in the tables.
const percent = (digits) => (rate) => (rate + 1e-12).toLocaleString(locale, { style: "percent", minimumFractionDigits: digits });
const STYLES = [{ borderColor: "#1f4e79" }, { borderColor: "#5f8fba", borderDash: [6, 4] }, { borderColor: "#c2410c" }];

const cursor = {
  id: "cursor",
  afterDatasetsDraw({ ctx, chartArea: { top, bottom }, scales: { x } }) {
    ctx.fillStyle = theme.getPropertyValue("--ink");
    ctx.fillRect(x.getPixelForValue(slider.valueAsNumber) - 1, top, 2, bottom - top);
  },
  // The slider's thumb stays under the line that it moves.
  afterLayout({ chartArea: { left, width } }) {
    Object.assign(slider.style, { marginLeft: `calc(${left}px - .5rem)`, width: `calc(${width}px + 1rem)` });
  },
};

section.hidden = false;
slider.max = thresholds.length - 1;
await document.fonts.ready;
Chart.defaults.font.family = theme.fontFamily;
Chart.defaults.color = theme.getPropertyValue("--muted");
const chart = new Chart(section.querySelector("canvas"), {
  type: "line",
  data: {
    labels: thresholds.map((each) => number.format(each)),
    datasets: series.filter(({ isRate }) => isRate).map(({ label, values }, index) => ({ label, data: values, ...STYLES[index] })),
  },
  plugins: [cursor],
  options: {
    animation: false,
    maintainAspectRatio: false,
    events: ["click"],
    onClick: ({ x }) => show(chart.scales.x.getValueForPixel(x)),
    layout: { padding: { right: 10 } },
    elements: { point: { radius: thresholds.length > 1 ? 0 : 4 }, line: { borderWidth: 2 } },
    plugins: { tooltip: { enabled: false }, legend: { align: "end", labels: { boxHeight: 0 } } },
    scales: {
      x: { title: { display: true, text: axis }, grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: 24 } },
      y: { min: 0, max: 1, ticks: { stepSize: 0.2, callback: percent(0) } },
    },
  },
});

function show(index) {
  slider.value = index;
  const shown = series.map(({ isRate, values: { [slider.value]: value } }) => (value === null ? "–" : isRate ? percent(1)(value) : number.format(value)));
  thresholdFigure.textContent = number.format(thresholds[slider.value]);
  figures.forEach((figure, place) => (figure.textContent = shown[place]));
  slider.ariaValueText = [thresholdFigure.textContent, ...series.map(({ label }, place) => `${label} ${shown[place]}`)].join(", ");
  chart.draw();
}

slider.addEventListener("input", () => show(slider.value));
for (const button of section.querySelectorAll("[data-go]")) button.addEventListener("click", () => show(marks[button.dataset.go]));
show(marks.own ?? marks.best);
