// Heat in the gutter: each line's share of the estimated time, as a number on a tint.
import { type Extension, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { type EditorView, gutter, GutterMarker } from "@codemirror/view";
import { lineMapper } from "./lines";

export interface Heat {
  line: number;
  share: number;
  summary: string;
}

class HeatMarker extends GutterMarker {
  constructor(private readonly heat: Heat) {
    super();
  }

  override toDOM(): Node {
    const { share, summary } = this.heat;
    const mark = document.createElement("span");
    mark.className = "heat";
    mark.textContent = share >= 0.005 ? `${Math.round(100 * share)}%` : "·";
    mark.title = `${summary}. Click for its counters.`;
    mark.style.setProperty("--heat", Math.sqrt(share).toFixed(2));
    return mark;
  }
}

const setHeat = StateEffect.define<RangeSet<HeatMarker>>();

const markers = StateField.define<RangeSet<HeatMarker>>({
  create: () => RangeSet.empty,
  update(before, { effects, changes, startState }) {
    for (const effect of effects) if (effect.is(setHeat)) return effect.value;
    if (changes.empty) return before;
    // The counters say nothing about a line that has been edited.
    const untouched = (from: number) => !changes.touchesRange(from, startState.doc.lineAt(from).to);
    return before.update({ filter: untouched }).map(changes);
  },
});

export function markHeat(view: EditorView, graded: string, heat: Heat[]): void {
  const { doc } = view.state;
  const follow = lineMapper(graded, doc.toString());
  const ranges = heat.flatMap((each) => {
    const number = follow(each.line);
    return number ? [new HeatMarker(each).range(doc.line(number).from)] : [];
  });
  view.dispatch({ effects: setHeat.of(RangeSet.of(ranges, true)) });
}

/** A click on a line's heat puts the cursor there, and then calls back. */
export function heatGutter(onClick: () => void): Extension {
  return [
    markers,
    gutter({
      class: "cm-gutter-heat",
      markers: (view) => view.state.field(markers),
      domEventHandlers: {
        click(view, { from }, { target }) {
          if (!(target as Element).closest(".heat")) return false;
          view.dispatch({ selection: { anchor: from } });
          onClick();
          return true;
        },
      },
    }),
  ];
}
