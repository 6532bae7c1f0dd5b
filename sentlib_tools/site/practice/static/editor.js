// A Python editor: prism-code-editor, which draws highlighted lines under a native <textarea>.
import { loadStyleSheet } from "../runtime/python.js";
import { defaultKeymap, editHistory, editorCommands } from "./prism-code-editor/extensions/commands/index.js";
import { createEditor } from "./prism-code-editor/index.js";
import "./prism-code-editor/languages/python.js";
import "./prism-code-editor/prism/languages/python.js";
import { insertText } from "./prism-code-editor/utils/index.js";

await loadStyleSheet(new URL("prism-code-editor/layout.css", import.meta.url));

// Phone keyboards type curly quotes, which Python rejects.
const STRAIGHT_QUOTES = { "“": '"', "”": '"', "‘": "'", "’": "'" };

export function createPythonEditor({ value, label, descriptionId, onEdit, onSubmit }) {
  // Tab indents only after an edit, a click or an arrow key, so that tabbing through the page changes no answer.
  let isTabCaptured = false;
  let knownValue = value;
  const submit = () => (onSubmit(), true);
  const keymap = { ...defaultKeymap, "8+Enter": submit, "Mod+Enter": submit };
  for (const key of ["Tab", "8+Tab"]) keymap[key] = (editor) => isTabCaptured && defaultKeymap[key](editor);

  const editor = createEditor(null, { language: "python", value, tabSize: 4, wordWrap: true }, editorCommands(keymap), editHistory());
  const { textarea } = editor;
  for (const [name, text] of Object.entries({ "aria-label": label, "aria-describedby": descriptionId, autocorrect: "off" })) {
    textarea.setAttribute(name, text);
  }
  for (const [curly, straight] of Object.entries(STRAIGHT_QUOTES)) {
    editor.inputCommandMap[curly] = (...values) => editor.inputCommandMap[straight](...values) || !insertText(editor, straight);
  }
  editor.keyCommandMap.Escape = () => void (isTabCaptured = false);
  textarea.addEventListener("blur", () => (isTabCaptured = false));
  textarea.addEventListener("click", () => (isTabCaptured = true));
  textarea.addEventListener("keyup", ({ key }) => (isTabCaptured ||= key.startsWith("Arrow")));
  editor.on("update", (newValue) => {
    if (newValue === knownValue) return;
    knownValue = newValue;
    isTabCaptured = editor.focused;
    onEdit(newValue);
  });

  return {
    element: editor.container,
    getValue: () => editor.value,
    // Does not call `onEdit`.
    setValue(newValue) {
      knownValue = newValue.replaceAll(/\r\n?/g, "\n");
      editor.setOptions({ value: knownValue });
    },
  };
}
