// Builds the page with the engine inlined, and as a classic script, so that it also opens straight from a disk.
export default {
  base: "./",
  build: { assetsInlineLimit: Infinity, modulePreload: false, rolldownOptions: { output: { format: "iife" } } },
  plugins: [
    {
      name: "classic-script",
      apply: "build",
      transformIndexHtml: { order: "post", handler: (html) => html.replace('type="module" crossorigin', "defer") },
    },
  ],
};
