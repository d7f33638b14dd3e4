import { onClick } from "../dom";
import { Panel } from "./panel";
import type { Submission } from "./results";
import { openTab } from "./tabs";

/** The tabs that explain the submission in the results pane. Two of them follow a chosen line. */
export class Explanations {
  private chosen: number | null = null;
  private shown: number | null = null;
  private readonly lines = new Panel("lines", () => this.lines.pane.scrollTo(0, 0));
  private readonly assembly = new Panel("assembly", () => this.markInstructions());
  private readonly profile = new Panel("profile");
  private readonly panels = [new Panel("cost"), this.lines, this.assembly, this.profile];

  constructor() {
    document.addEventListener("tabopen", () => {
      for (const panel of this.panels) panel.refresh();
      this.markInstructions();
    });
    onClick("[data-tab]", ({ dataset }) => openTab(dataset.tab!));
    onClick("[data-query]", (button) => {
      this.panels.find(({ pane }) => pane.contains(button))!.ask(button.dataset.query!);
    });
    onClick("[data-profile]", () => {
      openTab("profile");
      void this.profile.load({});
    });
  }

  show(submission: Submission): void {
    for (const panel of this.panels) panel.show(submission);
    if (submission.id !== this.shown) this.choose(null);
    this.shown = submission.id;
  }

  /** A line of the graded source. With none, the Lines tab shows the hottest. */
  choose(line: number | null): void {
    this.chosen = line;
    for (const { pane } of [this.lines, this.assembly]) pane.classList.toggle("follows-cursor", line !== null);
    this.lines.ask(line ? `line=${line}` : "");
    this.markInstructions();
  }

  private markInstructions(): void {
    const { pane } = this.assembly;
    for (const old of pane.querySelectorAll(".chosen")) old.classList.remove("chosen");
    const stretches = [...pane.querySelectorAll<HTMLElement>(`[data-from="${this.chosen}"]`)];
    for (const stretch of stretches) stretch.classList.add("chosen");
    const inView = ({ offsetTop, offsetHeight }: HTMLElement) =>
      offsetTop + offsetHeight > pane.scrollTop + 60 && offsetTop < pane.scrollTop + pane.clientHeight - 20;
    if (stretches.length && !stretches.some(inView)) pane.scrollTop = stretches[0].offsetTop - pane.clientHeight / 4;
  }
}
