// Keeps the learner's record in the browser: events in the notebook's format, as Python made them.
// Each has a key of its own, so two tabs never write over each other's work.

const PREFIX = `lessonlib ${new URL(".", location).pathname} `; // a site may hold several books
const NOT_SAVED =
  "This browser is not saving your work, as its storage is blocked or full. " +
  "It will be lost when you leave this page.";

const storage = {
  unsaved: new Map(), // what the browser refused, which lasts as long as the page
  listeners: [],
  cache: null,

  get problem() {
    return this.unsaved.size ? NOT_SAVED : undefined;
  },

  entries() {
    if (this.cache) return this.cache;
    this.cache = new Map();
    for (const key of attempt(() => Object.keys(localStorage)) ?? []) {
      const value = key.startsWith(PREFIX) && attempt(() => JSON.parse(localStorage.getItem(key)));
      if (value) this.cache.set(key.slice(PREFIX.length), value);
    }
    for (const [key, value] of this.unsaved) this.cache.set(key, value);
    return this.cache;
  },

  get(key) {
    return this.entries().get(key);
  },

  set(key, value) {
    this.entries().set(key, value);
    try {
      localStorage.setItem(PREFIX + key, JSON.stringify(value));
      this.unsaved.delete(key);
    } catch {
      this.unsaved.set(key, value);
    }
  },

  remove(key) {
    this.entries().delete(key);
    this.unsaved.delete(key);
    attempt(() => localStorage.removeItem(PREFIX + key));
  },

  // For a change that the cards did not make themselves.
  changed() {
    this.cache = null;
    this.listeners.forEach((listener) => listener());
  },
};

function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

addEventListener("storage", () => storage.changed());
addEventListener("pageshow", (event) => event.persisted && storage.changed());

const record = {
  keyOf: ({ time, kind, name, status }) => `event ${time} ${kind} ${name} ${status}`,

  // Those that have all of these fields, oldest first.
  events(fields = {}) {
    const wanted = Object.entries(fields);
    return [...storage.entries()]
      .filter(([key]) => key.startsWith("event "))
      .map(([, event]) => event)
      .filter((event) => wanted.every(([field, value]) => (event[field] ?? null) === value))
      .sort((one, other) => one.time - other.time);
  },

  lines: () => record.events().map((event) => JSON.stringify(event)),
  latest: (fields) => record.events(fields).at(-1),

  add(fields) {
    const event = { ...fields, time: fields.time ?? Date.now() / 1000 };
    storage.set(record.keyOf(event), event);
    return record.keyOf(event);
  },

  addOnce(fields) {
    if (!record.latest(fields)) record.add(fields);
  },

  // In place of any earlier event with these fields.
  put(fields, more) {
    const earlier = record.events(fields).map(record.keyOf);
    const added = record.add({ ...fields, ...more });
    for (const key of earlier) if (key !== added) storage.remove(key);
  },
};
