// Run by formulas.py as the book is built, after MathJax's components. No page loads it.

const { a11y, adaptors, handlers, input, mathjax, output } = MathJax._;
// The first two would hide a fault. The third changes what \text means, unlike JupyterLab.
const LEFT_OUT = ["noerrors", "noundefined", "textmacros"];

const adaptor = adaptors.liteAdaptor.liteAdaptor();
a11y["assistive-mml"].AssistiveMmlHandler(handlers.html_ts.RegisterHTMLHandler(adaptor));
const reader = new input.tex_ts.TeX({
  packages: input.tex.AllPackages.AllPackages.filter((name) => !LEFT_OUT.includes(name)),
  formatError(_, error) {
    throw error;
  },
});
const font = new output.chtml.fonts.tex_ts.TeXFont({ fontURL });
const writer = new output.chtml_ts.CHTML({ font });
const page = mathjax.mathjax.document("", { InputJax: reader, OutputJax: writer });

function typeset(tex, display) {
  reader.reset(); // two lessons may use one label
  try {
    return { html: adaptor.outerHTML(page.convert(tex, { display })) };
  } catch ({ message }) {
    return { error: message };
  }
}

function styles() {
  return adaptor.textContent(writer.styleSheet(page));
}
