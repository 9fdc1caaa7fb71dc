// The editor on a pattern's own page.

import { PatternEditor } from "./editor.js";

const root = document.querySelector("[data-editor]");
new PatternEditor(root, { onEnter: () => root.closest("form").requestSubmit() });
