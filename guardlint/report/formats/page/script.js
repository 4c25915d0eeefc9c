// Sort and filter the lessons. Without this script the page shows them all, and each still opens.
const list = document.getElementById("rows");
const filter = document.getElementById("filter");
const kind = document.getElementById("kind");
const buttons = document.querySelectorAll(".head button");
const rows = Array.from(list ? list.children : [], (element) => ({
  element,
  data: { ...element.dataset },
  words: plain(element.dataset.words),
}));

// Neither letter case nor accents count.
function plain(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

function show() {
  const wanted = plain(filter.value).split(/\s+/);
  let shown = 0;
  for (const { element, data, words } of rows) {
    const fits = data.kinds.includes(kind.value) && wanted.every((word) => words.includes(word));
    if (element.hidden === fits) element.hidden = !fits;
    if (fits) shown += 1;
  }
  const all = rows.length.toLocaleString("en");
  document.getElementById("shown").textContent =
    shown === rows.length ? all : `${shown.toLocaleString("en")} of ${all}`;
  document.getElementById("none").hidden = shown > 0;
}

// Names go up first, and counts down. The same button again turns the order round.
function sortBy(button) {
  const key = button.dataset.key;
  const isUp = button.dataset.order ? button.dataset.order === "down" : key === "lesson";
  for (const other of buttons) {
    other.dataset.order = "";
    other.setAttribute("aria-pressed", other === button);
  }
  button.dataset.order = isUp ? "up" : "down";
  const names = new Intl.Collator("en", { numeric: true });
  const compare = key === "lesson" ? names.compare : (one, other) => one - other;
  const sorted = [...rows].sort((a, b) => compare(a.data[key], b.data[key]) * (isUp ? 1 : -1));
  list.replaceChildren(...sorted.map((row) => row.element));
}

if (list) {
  for (const button of buttons) {
    button.disabled = false;
    button.addEventListener("click", () => sortBy(button));
  }
  kind.addEventListener("change", show);
  filter.addEventListener("input", show);
  document.querySelector(".controls").hidden = false;
}
