import { element, fill } from "../dom";
import { request, RequestFailed } from "../server";
import type { Submission } from "./results";
import { toastFailure } from "./toast";

const POLL_MILLISECONDS = 1000;

/** A tab about one submission. The server renders it, and only while it is open. */
export class Panel {
  readonly pane: HTMLElement;
  private submission: Submission | null = null;
  private query = "";
  private loaded = "";
  private requests = 0;

  constructor(
    private readonly name: string,
    private readonly onFill: () => void = () => {},
  ) {
    this.pane = element(name);
  }

  show(submission: Submission): void {
    this.submission = submission;
    this.refresh();
  }

  ask(query: string): void {
    this.query = query;
    this.refresh();
  }

  refresh(): void {
    if (this.pane.hidden || !this.submission) return;
    const wanted = `${this.submission.id} ${this.submission.done} ${this.query}`;
    if (wanted === this.loaded) return;
    this.loaded = wanted;
    void this.load();
  }

  /** Shows what the server answers: to a POST if there is a body. */
  async load(body?: object): Promise<void> {
    const turn = ++this.requests;
    const waiting = () => this.pane.querySelector("[data-waiting]") !== null;
    this.pane.ariaBusy = String(!waiting());
    try {
      const path = `/submissions/${this.submission!.id}/${this.name}?${this.query}`;
      const { html } = await request<{ html: string }>(path, body);
      if (turn !== this.requests) return;
      if (!(waiting() && html.includes("data-waiting"))) this.replace(html);
    } catch (error) {
      if (turn !== this.requests) return;
      if (!(waiting() && error instanceof RequestFailed && error.worthRetrying)) {
        this.loaded = "";
        this.pane.replaceChildren(); // it may be about another submission
        toastFailure(error);
      }
    }
    this.pane.ariaBusy = "false";
    if (waiting()) setTimeout(() => turn === this.requests && void this.load(), POLL_MILLISECONDS);
  }

  private replace(html: string): void {
    const focused = this.pane.contains(document.activeElement) ? document.activeElement : null;
    fill(this.pane, html);
    if (focused) (document.getElementById(focused.id) ?? this.pane).focus({ preventScroll: true });
    this.onFill();
  }
}
