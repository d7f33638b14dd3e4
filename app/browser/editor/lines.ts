/**
 * Follows lines of graded source into the editor's text, which may have been edited since.
 * Gives null for a line that is gone or changed: a mark on the wrong line is worse than none.
 */
export function lineMapper(graded: string, current: string): (line: number) => number | null {
  const before = graded.split("\n");
  const after = current.split("\n");
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;

  return (line) => {
    if (line < 1 || line > before.length) return null;
    if (line <= head) return line;
    if (line > before.length - tail) return line + after.length - before.length;
    const text = before[line - 1];
    const unique = (lines: string[]) => lines.includes(text) && lines.indexOf(text) === lines.lastIndexOf(text);
    return unique(before) && unique(after) ? after.indexOf(text) + 1 : null;
  };
}
