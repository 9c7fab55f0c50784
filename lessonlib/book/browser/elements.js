// What the book's scripts share for making elements.

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function addButton(parent, textContent, onclick) {
  return add(parent, "button", { type: "button", textContent, onclick });
}

// A line that tells how a request to the checker is going, or why it failed.
function addStatusLine(parent) {
  const line = add(parent, "div", { className: "lessonlib-status" });
  const text = add(line, "span", { ariaLive: "polite" });
  const bar = add(line, "progress", { hidden: true, ariaLabel: "Loading the checker" });
  return (message = "", fraction) => {
    if (text.textContent !== message) text.textContent = message;
    bar.hidden = fraction === undefined;
    bar.value = fraction ?? 0;
  };
}
