// Drives the live app. An action is answered with its picture alone, and the panels follow.

import { all, pointAt } from "./page.js";

const byId = (id) => document.getElementById(id);
const [phone, screen, typing, result, saving] = ["phone", "screen", "typing", "result", "save"].map(byId);
const SWIPE_FROM = 12; // pixels of the page that a drag must cover
const WHEEL_PAUSE = 400; // milliseconds without a wheel event that end one scroll

let version;
let size = [1, 1];
let pressed; // where the pointer went down
let wheeled = 0;

async function call(path, values) {
  const options = values && { method: "POST", body: new URLSearchParams(values) };
  const response = await fetch(path, options).catch(() => {
    throw new Error("droidsweep does not answer; start it again");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

async function showPicture(response) {
  version = response.headers.get("Screen-Version");
  size = response.headers.get("Screen-Size").split(" ").map(Number);
  phone.classList.toggle("gone", response.status === 204);
  if (response.status === 204) return;
  const old = screen.src;
  screen.src = URL.createObjectURL(await response.blob());
  phone.classList.toggle("wide", size[0] > size[1]);
  await screen.decode();
  URL.revokeObjectURL(old);
  screen.dispatchEvent(new Event("shown"));
}

async function showPanels() {
  const response = await call(`panels?kind=${saving.elements.kind.value}`);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const hadFocus = byId("widgets").contains(document.activeElement);
  for (const part of [...page.body.children]) byId(part.id).replaceChildren(...part.childNodes);
  pointAt(null);
  byId("selector").textContent = "";
  if (hadFocus) (document.querySelector("[data-touched]") ?? document.querySelector("#notice button"))?.focus();
  scrollToEnds();
}

function scrollToEnds() {
  for (const list of all("#entries, #script pre, .log")) list.scrollTop = list.scrollHeight;
}

/** Does one thing at a time: a click made meanwhile was aimed at a screen that is gone. */
async function busy(work) {
  if (document.body.ariaBusy === "true") return;
  document.body.ariaBusy = "true";
  try {
    await work();
    await showPanels();
  } catch (error) {
    const notice = Object.assign(document.createElement("p"), { className: "notice bad", role: "alert" });
    notice.textContent = error.message[0].toUpperCase() + error.message.slice(1);
    result.replaceChildren(notice);
    await refresh().catch(() => {}); // the first error says more
    await showPanels().catch(() => {});
  } finally {
    document.body.ariaBusy = "false";
  }
}

const refresh = async () => showPicture(await call("picture"));

function act(name, values = {}) {
  return busy(async () => {
    await showPicture(await call(`act/${name}`, { ...values, version }));
    result.replaceChildren();
  });
}

function submit(path, values) {
  return busy(async () => {
    result.innerHTML = await (await call(path, values)).text();
    if (path === "try") await refresh();
  });
}

const tool = () => document.querySelector("[name=tool]:checked").value;

function pointOf(event) {
  const box = screen.getBoundingClientRect();
  const shares = [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
  return shares.map((share, axis) => Math.round(Math.min(Math.max(share, 0), 1) * (size[axis] - 1)));
}

/** The row of the widget under the pointer: for an assertion the one with words, else the one that takes touches. */
function rowAt(event) {
  const [x, y] = pointOf(event);
  const under = all("[data-position]").filter((row) => {
    const [left, top, right, bottom] = row.dataset.box.split(" ").map(Number);
    return left <= x && x < right && top <= y && y < bottom;
  });
  const order = tool() === "expect" ? ["named", "touched"] : ["touched", "named"];
  return order.map((mark) => under.findLast((row) => mark in row.dataset)).find(Boolean);
}

/** Returns false if the row is for a plain touch, which the caller sends. */
function useSpecially(row) {
  if (tool() === "expect") {
    if (row) act("expect", { position: row.dataset.position });
    document.querySelector("[name=tool]").checked = true;
    return true;
  }
  if (tool() !== "single" || !row || !("field" in row.dataset)) return false;
  const { text, secret } = typing.querySelector("form").elements;
  byId("field").textContent = row.dataset.field || "this field";
  secret.checked = secret.disabled = "secret" in row.dataset;
  Object.assign(text, { type: secret.checked ? "password" : "text", value: row.dataset.text });
  typing.dataset.at = row.dataset.position;
  typing.showModal();
  text.select();
  return true;
}

typing.addEventListener("submit", (event) => {
  const { text, secret } = event.target.elements;
  const position = typing.dataset.at;
  if (event.submitter.value === "type") act("type_text", { position, text: text.value, secret: secret.checked });
  if (event.submitter.value === "tap") act("tap", { position });
  text.value = "";
});

phone.addEventListener("pointerdown", (event) => {
  pressed = event.button === 0 ? event : null;
  if (pressed) phone.setPointerCapture(event.pointerId);
});
phone.addEventListener("pointermove", (event) => pressed || pointAt(rowAt(event)));
phone.addEventListener("click", (event) => {
  const start = pressed ?? event;
  const [[x1, y1], [x, y]] = [pointOf(start), pointOf(event)];
  pressed = null;
  if (document.body.ariaBusy === "true") return;
  if (Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > SWIPE_FROM) {
    act("swipe", { x1, y1, x2: x, y2: y });
  } else if (!useSpecially(event.shiftKey ? null : rowAt(event))) {
    act("tap_at", { x, y, style: tool(), exact: event.shiftKey });
  }
});
phone.addEventListener("wheel", (event) => {
  event.preventDefault();
  if (event.deltaY && event.timeStamp - wheeled > WHEEL_PAUSE) act("scroll", { direction: event.deltaY > 0 ? "down" : "up" });
  wheeled = event.timeStamp;
});

document.addEventListener("pointed", (event) => (byId("selector").textContent = event.target.dataset.selector));
document.addEventListener("tabchange", scrollToEnds);
document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-act]");
  const row = event.target.closest("[data-position]");
  if (button?.dataset.act === "restart" && byId("entries").children.length > 1 && !confirm("Drop the recorded steps?")) return;
  if (button) act(button.dataset.act, Object.fromEntries(new URLSearchParams(button.dataset.values)));
  if (row && !useSpecially(row)) act("tap", { position: row.dataset.position, style: tool() });
});

byId("expect").addEventListener("submit", async (event) => {
  event.preventDefault();
  await submit("expect", new FormData(event.target, event.submitter));
  event.target.reset();
});
saving.addEventListener("submit", (event) => {
  event.preventDefault();
  const { kind, name } = saving.elements;
  submit(event.submitter.value, { kind: kind.value, ...(event.submitter.value === "save" && { name: name.value }) });
});
saving.addEventListener("change", (event) => {
  if (event.target.name !== "kind") return;
  const name = saving.elements.name;
  if (all("[data-name]").some((kind) => kind.dataset.name === name.value)) name.value = event.target.dataset.name;
  showPanels();
});

busy(refresh);
