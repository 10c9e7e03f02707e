// Steps through a finding. The address names the step, so that it can be passed on.

import { all, isPlainKey, pointAt } from "./page.js";

const buttons = all("[data-go]");
let current;

function show(moment) {
  current = moment;
  pointAt(null);
  all("[data-moment]").forEach((part) => (part.hidden = Number(part.dataset.moment) !== moment));
  buttons.forEach((button, at) => (button.ariaCurrent = at === moment ? "step" : null));
  all(".run").forEach(markLines);
}

/** Sets off the lines of the log and the requests that this step caused, and fades those still to come. */
function markLines(run) {
  const figures = all("figure", run);
  const step = Number(figures[current].dataset.step);
  const reached = Number(figures.slice(0, current + 1).findLast((figure) => figure.dataset.step)?.dataset.step ?? 0);
  for (const log of all(".log", run)) {
    const lines = all("[data-step]", log);
    for (const line of lines) {
      line.classList.toggle("now", Number(line.dataset.step) === step);
      line.classList.toggle("later", Number(line.dataset.step) > reached);
    }
    const anchor = log.querySelector(".now.level-F") ?? log.querySelector(".now, .later");
    log.scrollTop = anchor ? anchor.offsetTop - log.clientHeight / 2 : log.scrollHeight;
  }
}

function go(moment) {
  show(moment);
  history.replaceState(null, "", `#step-${moment + 1}`);
  buttons[moment].focus();
}

if (buttons.length) {
  buttons.forEach((button, moment) => button.addEventListener("click", () => go(moment)));
  document.addEventListener("tabchange", () => show(current));
  document.addEventListener("keydown", (event) => {
    const move = isPlainKey(event) && { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!move) return;
    event.preventDefault();
    go((current + move + buttons.length) % buttons.length);
  });
  const named = Number(location.hash.match(/^#step-(\d+)$/)?.[1]) - 1;
  show(named in buttons ? named : buttons.length - 1);
  const list = buttons[0].closest("ol");
  list.scrollTop = buttons[current].offsetTop - list.offsetTop - list.clientHeight / 2;
}
