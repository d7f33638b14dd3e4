import { element, fill, onClick } from "../dom";
import { request } from "../server";
import { toastFailure } from "./toast";

/** The list of one's own runs and submissions, a page at a time. */
export class History {
  private readonly pane = element("history");
  private current: number | null = null;
  private page = "";
  private requests = 0;

  constructor(private readonly problem: string) {
    onClick("[data-history-page]", (button) => {
      this.page = button.dataset.historyPage!;
      void this.refresh().then(() => this.pane.focus());
    });
  }

  /** Marks the submission that the results pane shows, and brings the list up to date if it is behind. */
  show(id: number, done: boolean): void {
    this.current = id;
    const row = this.pane.querySelector<HTMLElement>(`[data-open="${id}"]`);
    if (!row) this.page = "";
    if (!row || (done && "pending" in row.dataset)) void this.refresh();
    this.markCurrent();
  }

  private async refresh(): Promise<void> {
    const turn = ++this.requests;
    try {
      const { html } = await request<{ html: string }>(`/problems/${this.problem}/history${this.page}`);
      if (turn !== this.requests) return;
      fill(this.pane, html);
      this.markCurrent();
    } catch (error) {
      toastFailure(error);
    }
  }

  private markCurrent(): void {
    for (const row of this.pane.querySelectorAll<HTMLElement>("[data-open]")) {
      row.setAttribute("aria-current", String(Number(row.dataset.open) === this.current));
    }
  }
}
