// The progress panel: shows what Python makes of the record, and moves it to and from a file.

const FILE_NAME = "progress.jsonl";
const ERASE = "Erase all the answers and progress that this browser holds for this book?";

function downloadRecord() {
  const file = new Blob(record.lines().map((line) => `${line}\n`));
  const link = Object.assign(document.createElement("a"), { download: FILE_NAME });
  link.href = URL.createObjectURL(file);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// Returns what to tell the learner. Only Python looks any further into an event.
async function loadRecord(file) {
  const lines = (await file.text()).split("\n").filter((line) => line.trim());
  const parsed = lines.map((line) => attempt(() => JSON.parse(line)));
  const events = parsed.filter((event) => event?.version && typeof event.time === "number");
  if (events.length === 0) return `${file.name} holds no progress, so nothing was loaded.`;
  events.forEach(record.add);
  storage.changed();
  const damage = events.length < lines.length ? " Part of it is damaged, and was left out." : "";
  return storage.problem ?? `${file.name} has been added to your progress.${damage}`;
}

function showProgress(root) {
  const row = add(root, "div", { className: "lessonlib-row" });
  const say = addStatusLine(root);
  const table = add(root, "div", { className: "lessonlib-table" });

  async function show() {
    try {
      table.innerHTML = (await checker.ask({ do: "progress", pages: BOOK.pages }, say)).html;
    } catch (error) {
      say(error.message);
    }
  }
  addButton(row, "Show my progress", show).disabled = !!checker.obstacle;
  addButton(row, "Download", () => {
    if (record.events().length) downloadRecord();
    else say("There is nothing to download yet.");
  });
  const picker = add(root, "input", { type: "file", hidden: true });
  picker.onchange = async () => {
    if (picker.files.length) say(await loadRecord(picker.files[0]));
    picker.value = "";
  };
  addButton(row, "Load a file", () => picker.click());
  addButton(row, "Erase", () => {
    if (!confirm(ERASE)) return;
    for (const key of [...storage.entries().keys()]) storage.remove(key);
    storage.changed();
    say("Your answers and progress have been erased.");
  });

  if (checker.obstacle) say(`Progress is kept but cannot be shown, because ${checker.obstacle}.`);
  storage.listeners.push(() => table.hasChildNodes() && show());
}

document.querySelectorAll(".lessonlib-progress").forEach(showProgress);
