// The highlights behind a textarea. The textarea itself stays native, so input methods, undo and
// screen readers work as they do anywhere else.

/** Make the mirror read `text`, keeping every highlight that the change did not touch. */
export function reflect(mirror, text) {
  const before = mirror.textContent;
  if (before === text) return;
  const shorter = Math.min(before.length, text.length);
  let head = 0;
  while (head < shorter && before[head] === text[head]) head++;
  let tail = 0;
  while (tail < shorter - head && before.at(-1 - tail) === text.at(-1 - tail)) tail++;

  const grown = text.length - before.length;
  const pieces = [];
  let done = 0;
  for (const { node, start, end } of marksOf(mirror)) {
    if (end > head && start < before.length - tail) continue;
    const shift = end <= head ? 0 : grown;
    pieces.push(text.slice(done, start + shift), node);
    done = end + shift;
  }
  mirror.replaceChildren(...pieces, text.slice(done));
}

/** Each highlighted element with its place in the text, in the units that a textarea counts. */
export function marksOf(mirror) {
  const marks = [];
  let start = 0;
  for (const node of mirror.childNodes) {
    const end = start + node.textContent.length;
    if (node.nodeType === Node.ELEMENT_NODE) marks.push({ node, start, end });
    start = end;
  }
  return marks;
}
