"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
document.documentElement.classList.add("script");

byId("scheme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const dark = dataset.scheme ? dataset.scheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.scheme = dark ? "light" : "dark";
});

byId("open-all")?.addEventListener("click", ({ currentTarget: button }) => {
  const open = button.getAttribute("aria-pressed") !== "true";
  button.setAttribute("aria-pressed", open);
  for (const details of all("#derivation details")) details.open = open;
});

// A link to a step opens it.
function reveal(id) {
  const details = byId(id)?.querySelector(":scope > details");
  if (details) details.open = true;
}
addEventListener("hashchange", () => reveal(location.hash.slice(1)));
reveal(location.hash.slice(1));

// Choosing a hypothesis lights up the steps that need it.
let chosen = null;
let visited = -1;

function choose(id) {
  chosen = id === chosen ? null : id;
  visited = -1;
  const label = chosen && byId(chosen).querySelector("b").textContent;
  for (const button of all(".hypothesis")) button.setAttribute("aria-pressed", button.id === chosen);
  for (const column of all(".column")) column.classList.toggle("lit", column.dataset.column === chosen);
  for (const step of all("[data-hypotheses]")) {
    step.classList.toggle("lit", step.dataset.hypotheses.split(" ").includes(chosen));
  }
  for (const name of all("[data-chosen]")) name.textContent = label;
  const count = all(".step.lit").length;
  byId("choice").hidden = !chosen;
  byId("choice").firstChild.textContent = count
    ? `${count} ${count === 1 ? "step needs" : "steps need"} ${label}`
    : `No proved step needs ${label}`;
  byId("next").hidden = !count;
}

for (const button of all(".hypothesis")) button.addEventListener("click", () => choose(button.id));
for (const column of all(".column")) column.addEventListener("click", () => choose(column.dataset.column));
byId("clear").addEventListener("click", () => choose(null));
addEventListener("keydown", ({ key }) => key === "Escape" && choose(null));
byId("next").addEventListener("click", () => {
  const steps = all(".step.lit");
  visited = (visited + 1) % steps.length;
  steps[visited].scrollIntoView({ block: "center" });
});

// Pointing at a step of the graph picks out its arrows.
for (const node of all(".node")) {
  const id = node.getAttribute("href").slice(1);
  const trace = (on) => () => all(`.arc[data-ends~="${id}"]`).forEach((arc) => arc.classList.toggle("lit", on));
  for (const event of ["pointerenter", "focus"]) node.addEventListener(event, trace(true));
  for (const event of ["pointerleave", "blur"]) node.addEventListener(event, trace(false));
}

for (const slider of all(".slider")) {
  const frames = JSON.parse(slider.querySelector("script").textContent);
  const input = slider.querySelector("input");
  const show = () => {
    const { value, admissible, factors, paths } = frames[input.value];
    slider.querySelector("output").textContent = value;
    input.setAttribute("aria-valuetext", `${value}, ${admissible ? "" : "not "}admissible`);
    slider.querySelector("[data-inside]").hidden = !admissible;
    slider.querySelector("[data-outside]").hidden = admissible;
    all("[data-factor]", slider).forEach((place, n) => (place.textContent = factors[n]));
    for (const [id, path] of Object.entries(paths)) byId(id).querySelector("path").setAttribute("d", path);
  };
  const edge = (frames.findLastIndex((frame) => frame.admissible) + 0.5) / (frames.length - 1);
  input.style.setProperty("--edge", `${100 * edge}%`);
  input.addEventListener("input", show);
  show();
}
