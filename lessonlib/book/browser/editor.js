// A Python editor, from prism-code-editor. It draws over a real <textarea>, so it suits a phone.

import { createEditor } from "./editor/index.js";
import { defaultKeymap, editHistory, editorCommands } from "./editor/extensions/commands/index.js";
import "./editor/prism/languages/python.js";
import "./editor/languages/python.js";

const href = new URL("editor/layout.css", import.meta.url);
const styles = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
await new Promise((resolve, reject) => {
  document.head.prepend(Object.assign(styles, { onload: resolve, onerror: reject }));
});

// In a function, Tab indents, except just after Escape. Elsewhere it moves on, as usual.
export function addEditor(parent, { value, onInput, isFunction }) {
  const { Tab, "8+Tab": ShiftTab, "8+Enter": _, "Mod+Enter": __, ...keys } = defaultKeymap;
  let isIndenting = false;
  keys.Tab = (editor) => isIndenting && Tab(editor);
  keys["8+Tab"] = (editor) => isIndenting && ShiftTab(editor);
  const options = { language: "python", value, tabSize: 4, wordWrap: true, lineNumbers: isFunction };
  const editor = createEditor(parent, options, editorCommands(keys), editHistory());
  editor.keyCommandMap.Escape = () => void (isIndenting = false);
  editor.textarea.addEventListener("blur", () => (isIndenting = false)); // tabbing past is free
  editor.textarea.addEventListener("pointerdown", () => (isIndenting = isFunction));
  editor.textarea.addEventListener("input", () => (isIndenting = isFunction));

  let known = value;
  editor.on("update", (text) => text !== known && onInput((known = text)));
  return { textarea: editor.textarea, setText: (value) => editor.setOptions({ value: (known = value) }) };
}
