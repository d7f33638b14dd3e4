// The workspace page: wires the editor, the draft, the results pane and the tabs together.
import { element, onClick } from "../dom";
import { Editor } from "../editor/editor";
import { request } from "../server";
import { Draft } from "./draft";
import { Explanations } from "./explanations";
import { History } from "./history";
import { Results, type Submission } from "./results";
import { enableTab, openTab } from "./tabs";
import { hideToast, toast, toastFailure } from "./toast";

interface Setup {
  problem: string;
  user: number;
  starter: string;
  latest: Submission | null;
}

const setup: Setup = JSON.parse(element("setup").textContent!);
const draft = new Draft(`warpboard:draft:${setup.user}:${setup.problem}`);
let adopting = false;
const editor = new Editor(element("editor"), draft.load() ?? setup.latest?.source ?? setup.starter, {
  onChange: (text) => adopting || draft.save(text),
  onCursor() {
    const line = results.shown && editor.cursorLine(results.shown.source);
    if (line) explanations.choose(line);
  },
  onHeatClick: () => openTab("lines"),
});
const explanations = new Explanations();
const history = new History(setup.problem);
const results = new Results((submission) => {
  markFindings();
  history.show(submission.id, submission.done);
  explanations.show(submission);
});

function markFindings(): void {
  if (results.shown) editor.mark(results.shown.source, results.shown.findings, results.shown.heat);
}

function setText(text: string): void {
  editor.replace(text);
  markFindings();
}

function replaceText(text: string, message: string): void {
  const previous = editor.text;
  setText(text);
  toast(message, { label: "Undo", run: () => setText(previous) });
}

function loadShownCode(): void {
  const { id, source } = results.shown!;
  replaceText(source, `The editor now holds the code of #${id}.`);
}

function jump(line: number, column: number | null): boolean {
  const found = editor.jump(results.shown!.source, line, column);
  if (!found) toast(`Line ${line} has changed since it was graded.`, { label: "Load that code", run: loadShownCode });
  return found;
}

let sending = false;

async function send(mode: "run" | "submit"): Promise<void> {
  if (sending) return;
  sending = true;
  hideToast();
  try {
    const submission = await request<Submission>("/submissions", { problem: setup.problem, source: editor.text, mode });
    results.open(submission.id, submission).catch(toastFailure);
    element("results").scrollIntoView({ block: "nearest" });
  } catch (error) {
    toastFailure(error);
  } finally {
    sending = false;
  }
}

draft.onChangeElsewhere((text) => {
  // Saving it back could overwrite what the other tab has typed since.
  adopting = true;
  if (text !== editor.text) setText(text);
  adopting = false;
});

onClick("#run", () => send("run"));
onClick("#submit", () => send("submit"));
onClick("#reset", () => replaceText(setup.starter, "The editor is back to the starter."));
onClick("[data-load]", loadShownCode);
onClick("[data-open]", (row) => results.open(Number(row.dataset.open)).catch(toastFailure));
onClick("[data-line]", ({ dataset: { line, column } }, { target }) => {
  // These lie inside a finding, and need the focus for themselves.
  if ((target as Element).closest("[data-choose], .witness")) return;
  if (jump(Number(line), Number(column) || null)) editor.focus();
});
onClick("[data-choose]", ({ dataset }) => {
  jump(Number(dataset.choose), null);
  explanations.choose(Number(dataset.choose));
});

addEventListener(
  "keydown",
  (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || !["Enter", "s"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === "s") draft.save(editor.text);
    else if (!event.repeat) void send(event.shiftKey ? "submit" : "run");
  },
  { capture: true },
);

if (/Mac|iPad/.test(navigator.platform)) {
  for (const key of document.querySelectorAll("kbd")) key.textContent = key.textContent!.replace("Ctrl", "⌘");
}
document.querySelectorAll<HTMLElement>("[role=tab]").forEach(enableTab);
if (setup.latest) results.open(setup.latest.id, setup.latest).catch(toastFailure);
