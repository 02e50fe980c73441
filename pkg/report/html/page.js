"use strict";
// Everything from the report is set as text, never as markup.
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const number = (count) => count.toLocaleString("en");
const PAGE = 50;
const LEAD = 4; // A finding's row starts with its rule, severity, impact and help,
const PLACE = 7; // and goes on with this many numbers for each place.

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function choose(control, value) {
  byId(control).value = byId(control).value === value ? "" : value;
  render();
}

function filterButton(className, control, value, ...children) {
  const button = element("button", className, ...children);
  button.type = "button";
  button.addEventListener("click", () => choose(control, value));
  return button;
}

const isHead = (input) => input.kind !== "bundle" || Boolean(input.headOf);
const findings = data.inputs.flatMap((input) =>
  input.findings.map((row) => ({ input, row, rule: data.strings[row[0]], severity: data.strings[row[1]], impact: data.strings[row[2]] })));
findings.sort((a, b) => (a.severity !== "error") - (b.severity !== "error") || isHead(b.input) - isHead(a.input));
for (const found of findings) found.input.hasError ||= found.severity === "error";

let matching = [];
let shown = 0;

function matcher() {
  const [severity, impact, rule] = ["severity", "impact", "rule"].map((id) => byId(id).value);
  const terms = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  return (found) => {
    if ((severity && found.severity !== severity) || (impact && found.impact !== impact) || (rule && found.rule !== rule)) return false;
    if (!terms.length) return true;
    found.text ??= [found.rule, found.input.name, found.input.folder, data.strings[found.row[LEAD]], data.strings[found.row[LEAD + 2]]].join(" ").toLowerCase();
    return terms.every((term) => found.text.includes(term));
  };
}

function render() {
  const chosen = byId("package").value;
  const headsOnly = byId("heads").checked;
  const inScope = (input) => (!chosen || input.package === chosen) && (!headsOnly || isHead(input));
  const matches = matcher();
  matching = findings.filter((found) => inScope(found.input) && matches(found));
  const inputs = data.inputs.filter((input) => inScope(input) && input.kind !== "package" && input.kind !== "config");
  renderTotals(inputs);
  renderBars("by-rule", matching.map((found) => [found.rule, found.severity]), "rule");
  renderBars("by-package", matching.map((found) => [found.input.package, found.severity]), "package");
  renderBars("by-blocker", inputs.flatMap((input) => (input.olmV1?.blockers ?? []).map((rule) => [rule, "error"])));
  renderKubernetes(inputs);
  renderUpgrades(chosen);
  byId("findings").replaceChildren();
  shown = 0;
  showMore();
}

const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const brokenEdges = (input) => (input.edges ?? []).filter((edge) => edge.broken).length;

function renderTotals(inputs) {
  const errors = matching.filter((found) => found.severity === "error");
  const judged = inputs.filter((input) => input.olmV1);
  const total = (className, value, label) => element("div", "total " + className, element("b", "", value), label);
  byId("totals").replaceChildren(
    total("", number(inputs.length), `inputs in ${counted(new Set(inputs.map((input) => input.package)).size, "package")}`),
    total("error", number(errors.length), `errors in ${number(new Set(errors.map((found) => found.input)).size)} inputs`),
    total("warning", number(matching.length - errors.length), "warnings"),
    total("error", number(inputs.reduce((sum, input) => sum + brokenEdges(input), 0)), "broken upgrade edges"),
    total("", number(judged.filter((input) => input.olmV1.ready).length), `of ${number(judged.length)} ready for OLM v1`));
}

function renderBars(id, pairs, control) {
  const counts = new Map();
  for (const [name, severity] of pairs) {
    if (!counts.has(name)) counts.set(name, { name, error: 0, warning: 0 });
    counts.get(name)[severity]++;
  }
  const rows = [...counts.values()].sort((a, b) => b.error - a.error || b.warning - a.warning);
  const largest = rows.reduce((most, row) => Math.max(most, row.error + row.warning), 0);
  byId(id).replaceChildren(...rows.map((row) => {
    const track = element("span", "track");
    for (const severity of ["error", "warning"].filter((each) => row[each])) {
      track.appendChild(element("i", severity)).style.width = `${(100 * row[severity]) / largest}%`;
    }
    const parts = [element("span", "", row.name), track, element("span", "", number(row.error + row.warning))];
    const bar = control ? filterButton("bar", control, row.name, ...parts) : element("div", "bar", ...parts);
    bar.title = control ? `${row.name}: ${row.error} errors, ${row.warning} warnings` : row.name;
    return bar;
  }));
  if (!rows.length) byId(id).append(element("p", "note", "None."));
}

function renderKubernetes(inputs) {
  const RELEASES = 15;
  const minor = (version, absent) => (version ? Number(version.split(".")[1]) : absent);
  const ranges = inputs.filter((input) => input.kubernetes).map((input) => [minor(input.kubernetes.oldest, 0), minor(input.kubernetes.newest, Infinity)]);
  const columns = [];
  for (let release = data.newestKubernetes - RELEASES + 1; release <= data.newestKubernetes; release++) {
    const count = ranges.filter(([oldest, newest]) => oldest <= release && release <= newest).length;
    const percent = Math.floor((100 * count) / Math.max(ranges.length, 1));
    const bar = element("i");
    bar.style.height = `${percent * 0.75}%`;
    const column = element("div", "", element("span", "", percent), bar, element("span", "", `.${release}`));
    column.title = `Kubernetes 1.${release}: ${count} of ${ranges.length}`;
    columns.push(column);
  }
  byId("by-kubernetes").replaceChildren(...columns);
}

function renderUpgrades(chosen) {
  const packages = new Set(data.inputs.map((input) => input.package));
  if (packages.size === 1) [chosen] = packages;
  if (chosen) {
    byId("graph-note").textContent = "Oldest on the left. Solid arcs replace, dashed ones skip, and red ones are broken. Of a skip range, the nearest and the broken edges are drawn. A ring marks a channel's head.";
    byId("graph").replaceChildren(graphOf(data.inputs.filter((input) => input.package === chosen && input.kind === "bundle")));
    // A long history scrolls, and what matters is the last broken edge, or else the newest end.
    const edge = [...byId("graph").querySelectorAll("path.broken")].at(-1);
    byId("graph").scrollLeft = edge ? edge.getBBox().x - byId("graph").clientWidth / 2 : byId("graph").scrollWidth;
    return;
  }
  const broken = new Map();
  for (const input of data.inputs) {
    if (brokenEdges(input)) broken.set(input.package, (broken.get(input.package) ?? 0) + brokenEdges(input));
  }
  byId("graph-note").textContent = "Choose a package to see its graph." + (broken.size ? " These have broken edges:" : "");
  byId("graph").replaceChildren(...[...broken].map(([name, count]) => filterButton("chip", "package", name, `${name} `, element("span", "severity error", count))));
}

function graphOf(bundles) {
  const STEP = 44, MARGIN = 24, TALLEST = 110, LABELS = 84;
  const known = new Set(bundles.map((input) => input.name));
  // An edge may come from a bundle that the audit left out.
  const absent = new Set(bundles.flatMap((input) => input.edges ?? []).map((edge) => edge.from).filter((name) => !known.has(name)));
  const nodes = [...[...absent].map((name) => ({ name, version: name.replace(/^[^.]*\.v?/, "") })), ...bundles];
  const place = new Map(nodes.map((node, index) => [node.name, MARGIN + index * STEP]));
  const edges = bundles.flatMap((input) => (input.edges ?? []).map((edge) => ({ ...edge, to: input.name })));
  const rise = (edge) => Math.min(TALLEST, 6 + Math.sqrt(Math.abs(place.get(edge.to) - place.get(edge.from))) * 3);
  const base = edges.reduce((most, edge) => Math.max(most, rise(edge) * 0.75), 0) + 14;
  const svg = shape("svg", { width: 2 * MARGIN + nodes.length * STEP + LABELS, height: base + LABELS, role: "img", "aria-label": "Upgrade graph" });
  for (const edge of edges.sort((a, b) => Boolean(a.broken) - Boolean(b.broken))) {
    const [from, to, top] = [place.get(edge.from), place.get(edge.to), base - rise(edge)];
    svg.append(shape("path", { d: `M${from} ${base}C${from} ${top} ${to} ${top} ${to} ${base}`, class: edge.via + (edge.broken ? " broken" : "") },
      shape("title", {}, `${edge.from} to ${edge.to} (${edge.via}${edge.broken ? ", broken" : ""})`)));
  }
  nodes.forEach((node, index) => {
    const [x, head] = [MARGIN + index * STEP, node.headOf ? "head" : ""];
    const group = shape("g", {}, shape("title", {}, node.name + (head ? `, head of ${node.headOf.join(", ")}` : "")),
      shape("circle", { cx: x, cy: base, r: 7, class: `${node.hasError ? "error" : ""} ${head}` }),
      shape("text", { transform: `translate(${x - 2} ${base + 18}) rotate(45)`, class: head }, node.version ?? node.name));
    group.addEventListener("click", () => choose("search", node.name));
    svg.append(group);
  });
  return svg;
}

function placeOf(found, start) {
  const [message, folder, file, line, excerpt, from, length] = found.row.slice(start, start + PLACE);
  const where = `${data.strings[folder] || found.input.folder}/${data.strings[file]}${line ? ":" + line : ""}`;
  const parts = start === LEAD
    ? [element("p", "", data.strings[message]), element("p", "where", where)]
    : [element("p", "where", `${where}: ${data.strings[message]}`)];
  const characters = [...data.strings[excerpt]];
  if (characters.length) {
    const slice = (...range) => characters.slice(...range).join("");
    parts.push(element("pre", "", slice(0, from).trimStart(), element("mark", "", slice(from, from + length)), slice(from + length)));
  }
  return parts;
}

function showMore() {
  for (const found of matching.slice(shown, shown + PAGE)) {
    const rule = filterButton("link", "rule", found.rule, found.rule);
    rule.title = `${data.rules[found.rule].Summary} ${data.rules[found.rule].Why}`;
    const facts = element("div", "facts", element("span", "severity " + found.severity, found.severity), rule,
      filterButton("link", "package", found.input.package, found.input.name), element("span", "badge", found.impact));
    if (found.input.headOf) facts.append(element("span", "badge", "head of " + found.input.headOf.join(", ")));
    const item = element("li", "", facts);
    for (let start = LEAD; start < found.row.length; start += PLACE) item.append(...placeOf(found, start));
    item.append(element("p", "help", element("b", "", "Remedy: "), data.strings[found.row[3]]));
    byId("findings").append(item);
  }
  shown = Math.min(shown + PAGE, matching.length);
  byId("shown").textContent = matching.length ? `Findings: ${number(shown)} of ${number(matching.length)}` : "No findings";
  byId("more").hidden = shown === matching.length;
}

function list(id, lines) {
  byId(id).hidden = !lines.length;
  for (const line of lines) byId(id).lastElementChild.append(element("li", "", line));
}

byId("title").textContent = data.title;
byId("tally").textContent = data.tally;
byId("heads-label").hidden = byId("upgrades").hidden = !data.title;
list("skipped", data.skipped ?? []);
list("failures", data.inputs.flatMap((input) => (input.failures ?? []).map((failure) => `${input.name}: ${failure}`)));
for (const [id, names] of [["rule", Object.keys(data.rules)], ["package", new Set(data.inputs.map((input) => input.package))]]) {
  for (const name of [...names].sort()) byId(id).append(new Option(name, name));
}
byId("filters").addEventListener("input", render);
byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("filters").addEventListener("reset", () => setTimeout(render));
byId("more").addEventListener("click", showMore);
render();
