// The Web Worker: loads Pyodide, and passes each request to `lessonlib.checking.web`.

const SIGINT = 2;
const version = location.search;
const plainFetch = fetch;
let bytes = 0;
let deadline = Infinity;

// Pyodide fetches its own files. This counts them for the progress bar, and gives WebAssembly
// the type that browsers insist on and older servers do not know.
self.fetch = async (address) => {
  const response = await plainFetch(address + version).catch(fail);
  if (!response?.ok) return new Promise(() => fail(`${address} is missing`)); // the page ends us
  const counter = new TransformStream({
    transform(chunk, stream) {
      postMessage({ bytes: (bytes += chunk.length) });
      stream.enqueue(chunk);
    },
  });
  response.body.pipeTo(counter.writable).catch(fail);
  return new Response(counter.readable, { headers: { "Content-Type": "application/wasm" } });
};

// If this fails, Pyodide only logs it, and the learner would wait for ever.
const { instantiateStreaming } = WebAssembly;
WebAssembly.instantiateStreaming = (...parts) => instantiateStreaming(...parts).catch(fail);

function fail(error) {
  postMessage({ failed: String(error).trim().split("\n").at(-1) });
}

async function start() {
  const packages = fetch("packages.zip").then((response) => response.arrayBuffer());
  const [{ loadPyodide }, engine, lock] = await Promise.all([
    import(`./pyodide.js${version}`),
    import(`./pyodide.asm.js${version}`),
    plainFetch(`pyodide-lock.json${version}`).then((response) => response.text()),
  ]);
  const indexURL = new URL(".", location).href;
  const python = await loadPyodide({
    indexURL,
    packageBaseUrl: indexURL,
    lockFileContents: lock,
    createPyodideModule: engine.default,
    stdin: () => null, // `input()` fails, rather than waits
  });
  python.unpackArchive(await packages, "zip");
  const reply = python.runPython(`
    from functools import partial
    from lessonlib.checking.web import reply
    from lessonlib.course.current import tutor
    import numpy.random  # or the first answer would wait for it
    partial(reply, tutor)
  `);
  // Python reads this as it runs. A real shared buffer would need special headers from the server.
  python.setInterruptBuffer({
    get 0() {
      if (performance.now() < deadline) return 0;
      deadline = Infinity;
      return SIGINT;
    },
    set 0(_) {},
  });

  onmessage = ({ data }) => {
    deadline = performance.now() + data.patience;
    try {
      postMessage({ reply: reply(data.request) });
    } catch (error) {
      fail(error);
    }
    deadline = Infinity;
  };
  postMessage({ ready: true });
}

start().catch(fail);
