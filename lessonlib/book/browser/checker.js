// Starts the Python checker in a Web Worker when it is first wanted, and passes requests to it.

const INTERRUPT_MS = 4000; // then Python is interrupted, and can say which line it was on
const TERMINATE_MS = 8000; // for code that cannot be interrupted, such as one vast calculation
const NOT_LOADED = "The checker could not be loaded. Check your connection, and try again.";

class TookTooLong extends Error {}

const checker = {
  started: null,
  queue: Promise.resolve(),
  watchers: new Set(), // status lines, while it loads
  loading: undefined,

  // Why Python cannot run here, if it cannot.
  get obstacle() {
    if (!BOOK.runtime) return "this book was built without its checker";
    if (location.protocol === "file:") {
      return "a browser starts the checker only from a web server, and this page is on a disk";
    }
    return window.WebAssembly ? undefined : "this browser has WebAssembly switched off";
  },

  address: (file) => new URL(`${BOOK.runtime.folder}/${file}?v=${BOOK.runtime.version}`, location),

  start(say) {
    this.started ??= this.load();
    if (this.loading) {
      this.watchers.add(say);
      say(...this.loading);
    }
    return this.started;
  },

  load() {
    const worker = new Worker(this.address("worker.js"), { type: "module" });
    const tell = (...loading) => {
      this.loading = loading.length ? loading : undefined;
      this.watchers.forEach((say) => say(...loading));
      if (!this.loading) this.watchers.clear();
    };
    tell("Loading the checker…", 0);
    return new Promise((resolve, reject) => {
      const fail = () => {
        this.stop(worker);
        tell();
        reject(new Error(NOT_LOADED));
      };
      worker.onerror = fail;
      worker.onmessage = ({ data }) => {
        const fetched = data.bytes / BOOK.runtime.bytes;
        if (data.failed) fail();
        else if (data.ready) tell(), resolve(worker);
        else tell(fetched < 1 ? "Loading the checker…" : "Starting Python…", 0.9 * fetched);
      };
    });
  },

  stop(worker) {
    worker.terminate();
    this.started = null;
  },

  // One at a time, so that each request sees the events that the one before it added.
  ask(request, say) {
    const reply = this.queue.then(async () => this.send(await this.start(say), request));
    this.queue = reply.catch(() => {});
    return reply;
  },

  send(worker, request) {
    return new Promise((resolve, reject) => {
      const fail = (error) => {
        this.stop(worker);
        reject(error);
      };
      const timer = setTimeout(() => fail(new TookTooLong()), TERMINATE_MS);
      worker.onmessage = ({ data }) => {
        clearTimeout(timer);
        if (data.failed) return fail(new Error(`The checker stopped: ${data.failed}`));
        const reply = JSON.parse(data.reply);
        reply.events.forEach(record.add);
        resolve(reply);
      };
      const json = JSON.stringify({ ...request, record: record.lines() });
      worker.postMessage({ request: json, patience: INTERRUPT_MS });
    });
  },
};
